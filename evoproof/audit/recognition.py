"""Telling an audit from another program's file of a similar name, without running it."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from evoproof.files import MOST_BYTES, naming

_CLAIM_KEY = re.compile(
    rb"""\b(show|latex|assumed?|not_checked)["']?[^\w\n=]{0,20}=(?![ \t]*(true|false|\d))"""
)
_IMPORT = re.compile(rb"\b(import|from)\W+evoproof\b")


def is_audit(path: Path) -> bool:
    """A damaged audit counts as one, so that its fault is reported."""
    with naming(path, "read it"), path.open("rb") as file:
        source = file.read(MOST_BYTES)
    plain = source.replace(b"\0", b"")  # saved as UTF-16, it is still meant for us
    if path.suffix != ".py":
        return bool(re.search(rb"(?i)claim|not_checked", plain) and _CLAIM_KEY.search(plain))
    tree = _parsed(source)
    if tree is None:
        return bool(_IMPORT.search(plain))
    return _defines_audit(tree, path.resolve().parent)


def is_safe_to_load(path: Path) -> bool:
    """Whether a Python file is an audit, or so broken that loading it runs nothing and names the fault."""
    return is_audit(path) or _parsed(path.read_bytes()) is None


def _parsed(source: bytes) -> ast.Module | None:
    with suppress(SyntaxError, ValueError, RecursionError), warnings.catch_warnings(action="ignore"):
        return ast.parse(source)
    return None


def _defines_audit(tree: ast.Module, folder: Path) -> bool:
    """Its top level calls `Audit`, or gets an `audit` from a function or a neighbour that can make one."""
    spellings = _spellings_of_audit(tree)
    top_level = list(_run_on_import(tree))
    if any(isinstance(node, ast.Call) and ast.unparse(node.func) in spellings for node in top_level):
        return True
    if not any(_bound_name(node) == "audit" for node in top_level):
        return False
    return any(_spellings_of_audit(module) for module in (tree, *_neighbours(tree, folder)))


def _spellings_of_audit(tree: ast.Module) -> set[str]:
    """How this module refers to evoproof's `Audit`, if it does."""
    spellings, packages, attributes = set(), set(), set()
    for node in ast.walk(tree):
        match node:
            case ast.ImportFrom(module=str(module), level=0) if _is_ours(module):
                spellings |= {name.asname or "Audit" for name in node.names if name.name in ("Audit", "*")}
            case ast.Import():
                packages |= {name.asname or "evoproof" for name in node.names if _is_ours(name.name)}
            case ast.Attribute(attr="Audit"):
                attributes.add(ast.unparse(node))
    return spellings | {name for name in attributes if name.partition(".")[0] in packages}


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == "evoproof"


def _run_on_import(tree: ast.Module) -> Iterator[ast.AST]:
    waiting: list[ast.AST] = [tree]
    while waiting:
        match node := waiting.pop():
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda() | ast.ClassDef():
                pass
            case ast.If(test=ast.Compare(left=ast.Name(id="__name__"), ops=[ast.Eq()])):
                waiting += node.orelse
            case _:
                yield node
                waiting += ast.iter_child_nodes(node)


def _bound_name(node: ast.AST) -> str | None:
    match node:
        case ast.Name(ctx=ast.Store()):
            return node.id
        case ast.alias():
            return node.asname or node.name
    return None


def _neighbours(tree: ast.Module, folder: Path) -> Iterator[ast.Module]:
    """The files beside it that it imports."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.level == 1:
            for name in [node.module] if node.module else [alias.name for alias in node.names]:
                with suppress(OSError):
                    if neighbour := _parsed((folder / f"{name.replace('.', '/')}.py").read_bytes()):
                        yield neighbour
