"""Claims about matrices that are true or nearly so, and matrices of the kinds that they assume."""

from __future__ import annotations

import re
from collections.abc import Mapping
from fractions import Fraction
from random import Random
from typing import Any

from tests.independent_matrices import FUNCTIONS
from tests.independent_numbers import Identity, add, mul

KIND = "matrices"
_NUMBERS = ["0", "1", "1", "2", "2", "-1", "1/2", "3", "3/2", "-2"]
_WHOLE_NUMBERS = ["0", "1", "1", "2", "2", "3", "-1"]
_TURN = tuple(tuple(map(Fraction, row)) for row in (("3/5", "-4/5", 0), ("4/5", "3/5", 0), (0, 0, 1)))
_transpose = FUNCTIONS["transpose"]


def _matrix(random: Random, rows: int, columns: int, earlier: list[Any]) -> Any:
    plain = tuple(tuple(Fraction(random.choice(_NUMBERS)) for _ in range(columns)) for _ in range(rows))
    alike = [other for other in earlier if (len(other), len(other[0])) == (rows, columns)]
    options = [plain, plain, mul(Fraction(0), plain), FUNCTIONS["outer"](_transpose(plain)[0], plain[0])]
    options += [tuple(row[:columns] for row in _TURN[:rows]), *alike[-1:]]
    if rows == columns:
        gram, unit = mul(_transpose(plain), plain), Identity(Fraction(1)).like(plain)
        shifted = add(gram, unit)
        options += [gram, shifted, shifted, mul(Fraction(1, 9), shifted), add(plain, _transpose(plain)), unit]
        options += [FUNCTIONS["outer"](plain[0], plain[0]), mul(Fraction(-1), unit)]
        for other in alike[-1:]:
            options += [add(other, gram), add(other, unit), mul(other, other)]
            options += [FUNCTIONS["inv"](other)] * 2 if FUNCTIONS["det"](other) else []
    return random.choice(options)


def _written(value: Any) -> Any:
    return [_written(part) for part in value] if isinstance(value, tuple) else str(value)


def with_matrices(random: Random, types: Mapping[str, str]) -> dict[str, Any]:
    """A value for each name: rectangular, singular and definite matrices, and some made from one another."""
    sizes = {label: random.choice([1, 2, 2, 3]) for label in "dlmn"}
    earlier: list[Any] = []

    def value(kind: str) -> Any:
        if kind.startswith("random "):
            return {"weights": ["1/3", "2/3"], "values": [value(kind.removeprefix("random ")) for _ in "12"]}
        if "->" in kind:
            result = kind.partition("-> ")[2]
            return {
                "arguments": ["t"],
                "values": {t: value(result) for t in "012"},
                "otherwise": value(result),
            }
        labels = re.findall(r"[\[,](\w)", kind) or "dd"
        if kind.startswith("matrix"):
            earlier.append(_matrix(random, sizes[labels[0]], sizes[labels[1]], earlier))
            return _written(earlier[-1])
        if kind.startswith("vector"):
            numbers = ["0"] if random.random() < 0.1 else _NUMBERS
            return random.choices(numbers, k=sizes[labels[0]])
        return random.choice(_WHOLE_NUMBERS if kind == "int" else _NUMBERS)

    labels = {label for kind in types.values() for label in re.findall(r"[\[,](\w)", kind)}
    return {name: value(kind) for name, kind in types.items()} | {own: str(sizes[own]) for own in labels}


_TYPES = dict.fromkeys("ABC", "matrix[n,n]") | {"X": "matrix[m,n]", "r": "vector[m]", "c": "real", "k": "int"}
_TYPES |= dict.fromkeys("xy", "vector[n]")
_SHAPES = {
    "M": [*"AAABBC", "transpose({M})", "({M} + {M})", "({M} - {M})", "({M}*{M})", "inv({N})", "(c*{M})"],
    "N": [*"AAABB", "(A + outer(x, x))", "(A + c*identity)", "(transpose(X)*X)", "(A^k)", "(A*B)"],
    "V": [*"xxxyy", "({M}*{V})", "({N}*{V})", "({V} - {V})", "(c*{V})", "(transpose(X)*r)"],
    "P": ["1", "2", "inf", "3", "(3/2)"],
}
_ASSUMPTIONS = """
symmetric(A); symmetric(B); psd(A); psd(B); pd(A); pd(B); pd(A); psd(B - A); psd(A - c*identity)
psd(c*identity - A); det(A) != 0; det(B) != 0; A*B == B*A; A*A == A; A*B == identity
transpose(A)*A == identity; A*x == c*x; y == A*x; transpose(X)*X == identity; C == A + B; c > 0; c > 0; k >= 0
norm(A) <= c; norm(x) == 1; A*B == A*C
"""
# The first letter of a hole is its sort. Holes with the same name get the same term, all but now and then.
_LAWS = """
dot({V1}, {M1}*{V2}) == dot({V2}, {M1}*{V1}); {M1}*{M2} == {M2}*{M1}; {M1}*{N1}*inv({N1}) == {M1}
inv({N1}) - inv({N2}) == inv({N1})*({N2} - {N1})*inv({N2}); inv({N1})*{M1} == {M1}*inv({N1}); B == C
trace({M1}*{M2}*{M3}) == trace({M3}*{M2}*{M1}); trace({N1}*{N2}) >= 0
trace({N1}*{N2}) <= eigmax({N1})*trace({N2}); norm({M1}*{V1}) <= norm({M1})*norm({V1})
norm({M1}*{M2}) <= norm({M1})*norm({M2}); norm({N1}*{V1}) == norm({V1})
norm({M1} - {M2}) <= norm({M1}) + norm({M2}); frobenius({M1}*{M2}) <= norm({M1})*frobenius({M2})
norm({M1}) <= frobenius({M1}); norm(c*{M1}) == c*norm({M1}); norm({N1}) <= c; norm({N1}) == eigmax({N1})
dot({V1}, {N1}*{V1}) >= eigmin({N1})*norm({V1})^2; dot({V1}, {N1}*{V1}) >= 0; dot({V1}, {N1}*{V1}) > 0
dot({V1}, inv({N1})*{V1}) <= norm({V1})^2/c
dot({V1}, {N1}*{V2})^2 <= dot({V1}, {N1}*{V1})*dot({V2}, {N1}*{V2}); psd({N1} + {N2})
psd(transpose({M1})*{N1}*{M1}); psd({N1}*{N2}); pd(inv({N1})); psd(inv({N1}) - inv({N2}))
eigmin({N1} + {N2}) >= eigmin({N1}); eigmin({N1}) >= eigmin({N2}) - norm({N1} - {N2}); eigmax({N1}) <= c
det({N1}) > 0; det({N1}) <= det({N2})
det({N1} + outer({V1}, {V1})) == det({N1})*(1 + dot({V1}, inv({N1})*{V1})); det(c*{N1}) == c^n*det({N1})
A^(k + 1)*{V1} == {N1}*A^k*{V1}; norm(A^k*{V1}) <= c^k*norm({V1})
dot({V1}, {V2}) <= norm({V1}, {P1})*norm({V2}, {P2}); norm({V1}, {P1}) <= norm({V1}, {P2})
norm({V1} + {V2}, {P1}) <= norm({V1}, {P1}) + norm({V2}, {P1}); norm({V1}, {P1}) <= sqrt(n)*norm({V1}, {P2})
abs({V1}[1]) <= norm({V1}, {P1}); ({M1}*{V1})[1] == sum({M1}[1,i]*{V1}[i], i, 1, n)
norm(X*{V1}) <= norm(X)*norm({V1})
"""


def _term(random: Random, sort: str, depth: int) -> str:
    shape = random.choice([own for own in _SHAPES[sort] if depth or "{" not in own])
    return re.sub(r"\{(\w)\}", lambda hole: _term(random, hole[1], depth - 1), shape)


def suit(claim: Mapping[str, Any]) -> bool:
    """Whether it is one of this module's claims."""
    types = claim.get("types", {})
    return any("[" in kind for kind in types.values()) and {*types} <= {*_TYPES, "m", "n"}


def claim_keys(random: Random) -> dict[str, Any]:
    terms: dict[str, str] = {}

    def filled(hole: re.Match[str]) -> str:
        if hole[0] not in terms or random.random() < 0.04:
            terms[hole[0]] = _term(random, hole[1], random.choice([0, 1, 1, 2]))
        return terms[hole[0]]

    assume = random.sample(re.split(r"; |\n", _ASSUMPTIONS.strip()), random.randrange(4))
    show = re.sub(r"\{(\w)\d\}", filled, random.choice(re.split(r"; |\n", _LAWS.strip())))
    names = {*re.findall(r"\w+", " ".join([*assume, show]))}
    types = {name: kind for name, kind in _TYPES.items() if name in names}
    types |= {
        size: "int" for size in "mn" if any(re.search(rf"[\[,]{size}", kind) for kind in types.values())
    }
    return {"types": types, "assume": assume, "show": show}
