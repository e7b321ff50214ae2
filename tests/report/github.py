"""A folder of reports as GitHub's own Markdown parser sees it."""

import html
import re

import cmarkgfm
from cmarkgfm.cmark import Options

MOST_FORMULAS_AND_BRACES = 2000
MOST_BYTES = 500_000
CODE = re.compile(r"<pre.*?</pre>|\$<code>.*?</code>\$|<code>.*?</code>", re.DOTALL)
FORMULA = re.compile(r'<pre lang="math"><code>(.*?)</code>|\$<code>(.*?)</code>\$', re.DOTALL)


def rendered(path):
    options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_GITHUB_PRE_LANG
    return cmarkgfm.github_flavored_markdown_to_html(path.read_text(encoding="utf-8"), options)


def assert_renders(folder):
    pages = {path.resolve(): rendered(path) for path in folder.rglob("*.md")}
    assert pages
    for path, page in pages.items():
        assert path.stat().st_size < MOST_BYTES, path
        formulas = [html.unescape(block or inline) for block, inline in FORMULA.findall(page)]
        assert sum(1 + formula.count("{") for formula in formulas) <= MOST_FORMULAS_AND_BRACES, path
        assert not any(r"\operatorname" in formula or "<" in formula for formula in formulas), path
        words = CODE.sub("", page)
        # The reports write no italics, so any are a formula's or the user's text gone wrong.
        assert "<em>" not in words and "<del>" not in words and not re.search(r"^\|", words, re.M), path
        assert words.count("<details>") == words.count("</details>"), path
        for target in re.findall(r'<(?:a href|img src)="([^"]*)"', words):
            file, _, anchor = target.partition("#")
            there = (path.parent / file).resolve() if file else path
            assert there.is_file() and (not anchor or f'<a id="{anchor}">' in pages[there]), (path, target)
