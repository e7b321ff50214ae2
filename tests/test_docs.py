"""The examples in the manual run, top to bottom, each page in an empty folder.

- A `python` block is executed; the blocks of a page share their names. An Audit among them is checked.
- A `toml` block whose first line is `# NAME.toml` is saved under that name.
- In a `console` block each `$ evoproof` or `$ pytest` line is run. It must exit with 0, or as its comment
  `# exit status N` says, and each line under it must occur in what it prints; `...` is any text.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import evoproof
from evoproof.cli import application, guarded

ROOT = Path(__file__).parent.parent
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md")])
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def run(program, *arguments):
    """The exit status. evoproof runs in this process, since starting it takes longer than most examples."""
    if program == "pytest":
        return subprocess.run([sys.executable, "-m", program, *arguments], timeout=120).returncode
    with pytest.raises(SystemExit) as ending:
        guarded(lambda: application()(arguments, prog_name=program))
    return ending.value.code


def run_session(session, capfd):
    for command, shown in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        words = shlex.split(command.replace("\\\n", ""), comments=True)
        if words[0] not in ("evoproof", "pytest"):
            continue
        capfd.readouterr()
        status, printed = run(*words), "".join(capfd.readouterr())
        expected = re.search(r"# exit status (\d)", command)
        assert status == (int(expected[1]) if expected else 0), f"{command}\n{printed}"
        for line in shown.splitlines():
            pattern = ".*".join(re.escape(part.strip()) for part in line.split("..."))
            assert re.search(pattern, printed), f"{command}\ndoes not print\n{line}\nbut\n{printed}"


@each_page
def test_the_examples_run(page, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    names = {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        language, body = block.groups()
        if language == "python":
            exec(compile("\n" * text.count("\n", 0, block.start(2)) + body, page, "exec"), names)
        elif language == "console":
            run_session(body, capfd)
        elif saved := re.match(r"[#%] ([\w.-]+\.(toml|tex))\n", body):
            Path(saved[1]).write_text(body, encoding="utf-8")
    for audit in [value for value in names.values() if isinstance(value, evoproof.Audit)]:
        report = evoproof.check(audit)
        assert report.status == 0, report


@each_page
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)[^)]*\)", prose)
    assert [target for target in targets if not os.path.exists(page.parent / target)] == []
