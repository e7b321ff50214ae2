"""The keywords of the algorithm packages, as lines of plain words."""

from __future__ import annotations

from evoproof.latex.tex.stream import Stream
from evoproof.latex.tex.tokens import PARAGRAPH, Token

_LINES = {
    **dict.fromkeys(["state", "statex", ";", "\\", "blankline", "nl"], ""),
    **dict.fromkeys(["require", "input", "kwin", "kwdata"], "input: "),
    **dict.fromkeys(["ensure", "output", "kwout", "kwresult"], "output: "),
    **dict.fromkeys(["return", "kwret"], "return "),
    **{f"end{block}": f"end {block}" for block in ("for", "while", "if", "loop", "function", "procedure")},
    "loop": "loop",
}
_BLOCKS = {
    **dict.fromkeys(["for", "lfor"], "for"),
    **dict.fromkeys(["forall", "foreach"], "for each"),
    **dict.fromkeys(["if", "uif", "lif", "eif"], "if"),
    **dict.fromkeys(["elsif", "elseif", "uelseif"], "else if"),
    **dict.fromkeys(["else", "uelse", "lelse"], "else"),
    **{word: word for word in ("while", "repeat", "until")},
}
_WORDS = {"to": " to ", "kwto": " to ", "and": " and ", "or": " or ", "not": " not "}
_COMMENTS = frozenset({"comment", "tcp", "tcc", "linecomment"})


def rewrite_keyword(token: Token, stream: Stream) -> bool:
    """If `token` is a keyword, put back what it prints, with each line a paragraph."""
    name = token.text[1:].lower()
    line = token.saying(PARAGRAPH)
    if name in _LINES:
        stream.push([line, token.saying(_LINES[name] or " ")])
    elif name in _WORDS:
        stream.push([token.saying(_WORDS[name])])
    elif name in _COMMENTS:
        stream.accept("*")
        stream.option()
        if stream.peek() == "{":
            stream.argument()
    elif name in _BLOCKS:
        _rewrite_block(token, _BLOCKS[name], stream)
    else:
        return False
    return True


def _rewrite_block(token: Token, keyword: str, stream: Stream) -> None:
    line = token.saying(PARAGRAPH)
    stream.option()
    has_condition = keyword not in ("else", "repeat") and stream.peek() == "{"
    tokens = [line, token.saying(f"{keyword} "), *(stream.argument() if has_condition else []), line]
    if stream.peek() == "{" and not token.text.isupper():  # algorithm2e takes the body as an argument
        tokens += [*stream.argument(), line]
        if token.text == r"\eIf":
            tokens += [token.saying("else"), line, *stream.argument(), line]
        tokens += [token.saying(f"end {keyword.replace('else', 'if').split()[0]}"), line]
    stream.push(tokens)
