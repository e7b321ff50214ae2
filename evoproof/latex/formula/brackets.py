"""Pair a formula's brackets, also across rows, and settle what each bar does."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from evoproof.latex.formula.atoms import ENDS_OPERAND, LAYOUT, POSTFIX, Atom, Role, operand, printed
from evoproof.latex.formula.tree import Symbol, Unparsed

BARS = ("|", r"\|", "|||")
_MOST_BARS = 60
_STARTS_OPERAND = frozenset({Role.OPERAND, Role.GROUP, Role.BIG, Role.SIGN, Role.WORDS})
_ENDS_A_STRETCH = frozenset({Role.RELATION, Role.SEPARATOR, Role.CONNECTIVE})


@dataclass
class _Level:
    opener: Atom | None
    atoms: list[Atom] = field(default_factory=list)
    is_suspended: bool = False  # by a `\right.`, until a later row


def nested(atoms: Sequence[Atom]) -> list[Atom]:
    """`atoms` with each pair of brackets made one group."""
    levels = [_Level(None)]
    for place, atom in enumerate(atoms):
        if atom.role is Role.OPEN:
            levels.append(_Level(atom))
        elif atom.role is not Role.CLOSE:
            levels[-1].atoms.append(atom)
        elif atom.text == ".":
            if _opened_by(levels[-1]) == ".":
                _dissolve(levels)
            else:
                levels[-1].is_suspended = True
        elif atom.text in BARS:
            has_script = place + 1 < len(atoms) and atoms[place + 1].role in (Role.SUB, Role.SUP)
            _close_bar(levels, atom, has_script)
        else:
            _close(levels, atom)
    while len(levels) > 1:
        _dissolve(levels)
    return _paired(levels[0].atoms)


def _opened_by(level: _Level) -> str:
    return level.opener.text if level.opener else ""


def _dissolve(levels: list[_Level]) -> None:
    """Give up the innermost opener, and keep what follows it."""
    level = levels.pop()
    assert level.opener
    if level.opener.text in BARS:
        levels[-1].atoms.append(replace(level.opener, role=Role.BAR))
    elif level.opener.text != ".":
        levels[-1].atoms.append(_unpaired(level.opener, "is never closed"))
    levels[-1].atoms += level.atoms


def _unpaired(atom: Atom, fault: str) -> Atom:
    return replace(operand(Unparsed(f"a {atom.text} {fault}", span=atom.span)), row=atom.row)


def _group(opener: Atom, inside: list[Atom], closer: Atom) -> Atom:
    span = opener.span.joined(closer.span)
    return Atom(Role.GROUP, opener.text, span, inside=inside, closer=closer.text, row=opener.row)


def _finish(levels: list[_Level], closer: Atom) -> None:
    level = levels.pop()
    assert level.opener
    levels[-1].atoms.append(_group(level.opener, _paired(level.atoms), closer))


def _close(levels: list[_Level], closer: Atom) -> None:
    while _opened_by(levels[-1]) in (".", *BARS):
        _dissolve(levels)
    if len(levels) > 1:
        _finish(levels, closer)
    else:
        levels[0].atoms.append(_unpaired(closer, "closes nothing"))


def _close_bar(levels: list[_Level], closer: Atom, has_script: bool) -> None:
    if _opened_by(levels[-1]) == ".":
        resumes = levels[-2].is_suspended and _opened_by(levels[-2]) == closer.text
        if has_script and not resumes:
            _finish(levels, closer)
            return
        _dissolve(levels)
    if _opened_by(levels[-1]) == closer.text:
        _finish(levels, closer)
    else:
        levels[-1].atoms.append(replace(closer, role=Role.BAR))


def _paired(atoms: list[Atom]) -> list[Atom]:
    """Settle the bars and angle signs of one level."""
    if any(atom.role is Role.RELATION and atom.text == "<" for atom in atoms):
        atoms = _with_angles(atoms)
    if not any(atom.role is Role.BAR for atom in atoms):
        return atoms
    settled: list[Atom] = []
    stretch: list[Atom] = []
    for atom in atoms:
        if atom.role in _ENDS_A_STRETCH:
            settled += [*_with_bars(stretch), atom]
            stretch = []
        else:
            stretch.append(atom)
    return settled + _with_bars(stretch)


def _with_angles(atoms: list[Atom]) -> list[Atom]:
    """Read `<x, y>` as brackets where the signs cannot be comparisons."""
    done: list[Atom] = []
    for place, atom in enumerate(atoms):
        if atom.role is Role.RELATION and atom.text == ">":
            start = next((at for at in reversed(range(len(done))) if done[at].role is Role.RELATION), None)
            if start is not None and _is_angle(done[:start], done[start:], atoms[place + 1 :]):
                opener, closer = replace(done[start], text=r"\langle"), replace(atom, text=r"\rangle")
                done[start:] = [_group(opener, _paired(done[start + 1 :]), closer)]
                continue
        done.append(atom)
    return done


def _is_angle(before: list[Atom], inside: list[Atom], after: list[Atom]) -> bool:
    if inside[0].text != "<" or not any(atom.text == "," for atom in inside):
        return False
    if any(atom.role in (Role.ROW, Role.GAP, Role.WORDS) for atom in inside):
        return False
    previous, following = printed(before)[-1:], printed(after)[:1]
    lacks_left = bool(previous) and previous[0].role not in ENDS_OPERAND | {Role.BAR}
    starts_side = bool(following) and following[0].role in _STARTS_OPERAND | {Role.BAR}
    return lacks_left or not starts_side or following[0].text == "+"


def _with_bars(atoms: list[Atom]) -> list[Atom]:
    """Take the reading in which fewest bars separate; `||` is one bar where that does as well."""
    count = sum(1 for atom in atoms if atom.role is Role.BAR)
    if not count:
        return atoms
    readings = []
    if count <= _MOST_BARS:
        atoms = _with_placeholders(atoms)
        joined = [doubled for run in (3, 2) if len(doubled := _doubled(atoms, run)) < len(atoms)]
        for candidate in (*joined, atoms):
            if (plan := _plan(candidate)) is not None:
                readings.append((plan.count(Role.SEPARATOR), candidate, plan))
    if not readings:
        return [_unpaired(atom, "has no partner") if atom.role is Role.BAR else atom for atom in atoms]
    _, chosen, plan = min(readings, key=lambda reading: reading[0])
    return _following(chosen, plan)


def _with_placeholders(atoms: list[Atom]) -> list[Atom]:
    r"""The dot of `\|\cdot\|` is an operand."""
    done = list(atoms)
    for place in range(1, len(atoms) - 1):
        is_enclosed = atoms[place - 1].role is Role.BAR and atoms[place + 1].role is Role.BAR
        is_alone = not any(atom.role is Role.BAR and atom.text != "|" for atom in atoms[: place - 1])
        bars_before = sum(1 for atom in atoms[:place] if atom.role is Role.BAR)
        follows_nothing = all(atom.role is Role.BAR for atom in atoms[:place])
        if (
            atoms[place].text == r"\cdot"
            and is_enclosed
            and (follows_nothing or (is_alone and bars_before == 1))
        ):
            done[place] = operand(Symbol(r"\cdot", span=atoms[place].span))
    return done


def _doubled(atoms: list[Atom], count: int) -> list[Atom]:
    """With each `count` single bars in a row made one."""
    done: list[Atom] = []
    for atom in atoms:
        done.append(atom)
        run = done[-count:]
        if len(run) == count and all(part.role is Role.BAR and part.text == "|" for part in run):
            done[-count:] = [replace(run[0], text=BARS[count - 1], span=run[0].span.joined(atom.span))]
    return done


def _plan(all_atoms: list[Atom]) -> tuple[Role, ...] | None:
    """What each bar does: opens, closes, separates, or (as `Role.BAR`) evaluates what is before it."""
    atoms = [atom for atom in all_atoms if atom.role not in LAYOUT]
    places = [place for place, atom in enumerate(atoms) if atom.role is Role.BAR]

    @cache
    def best(number: int, opened: tuple[str, ...], last: Role) -> tuple[Role, ...] | None:
        if number == len(places):
            return None if opened else ()
        place = places[number]
        text = atoms[place].text
        before = atoms[place - 1].role if place else Role.OPEN
        after = atoms[place + 1].role if place + 1 < len(atoms) else Role.CLOSE
        ends = (last if before is Role.BAR else before) in ENDS_OPERAND | {Role.WORDS}
        starts = after is Role.BAR or after in _STARTS_OPERAND
        moves = []
        if ends and opened[-1:] == (text,):
            moves.append((Role.CLOSE, opened[:-1]))
        if starts and len(opened) < 4:
            moves.append((Role.OPEN, (*opened, text)))
        if not opened and ends and text == "|" and after in POSTFIX:
            moves.append((Role.BAR, opened))
        elif not opened and (ends or before is Role.OPERATOR) and (starts or after is Role.OPERATOR):
            moves.append((Role.SEPARATOR, opened))
        plans = [(role, *rest) for role, now in moves if (rest := best(number + 1, now, role)) is not None]
        return min(plans, key=lambda plan: plan.count(Role.SEPARATOR), default=None)

    return best(0, (), Role.OPEN)


def _following(atoms: list[Atom], plan: tuple[Role, ...]) -> list[Atom]:
    levels = [_Level(None)]
    roles = iter(plan)
    for atom in atoms:
        role = next(roles) if atom.role is Role.BAR else None
        if role is Role.OPEN:
            levels.append(_Level(atom))
        elif role is Role.CLOSE:
            _finish(levels, atom)
        elif role is Role.BAR:
            _evaluate(levels[-1].atoms, atom)
        else:
            levels[-1].atoms.append(replace(atom, role=role) if role else atom)
    return levels[0].atoms


def _evaluate(atoms: list[Atom], bar: Atom) -> None:
    """Make `f(x)|` a group, from the start of its product."""
    start = len(atoms)
    while start and atoms[start - 1].role in ENDS_OPERAND | {Role.SPACE}:
        start -= 1
    if start < len(atoms):
        atoms[start:] = [_group(replace(atoms[start], text="."), atoms[start:], bar)]
