"""Values for a claim's names, and the goals that make them an example or a counterexample.

| Name | JSON value |
|---|---|
| real, int | `"1/7"`, `"sqrt(2)"`, `"root(x^5 - x - 1, 1)"` |
| vector | its coordinates, `["1", "0"]` |
| random | `{"weights": ["1/3", "2/3"], "values": ["0", "1"]}`, with the same weights for every name |
| function | `{"arguments": ["t"], "values": {"1": "2"}, "otherwise": "1/(1 + t^2)"}` |
| a sequence | a function, with `"recurrence": {"from": "2", "step": "a(t - 1) + 1"}` for whole t from there |
| the limit | `{"index": "k", "along": "2^k + 1"}`: the claim fails there for all large whole k |
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from evoproof.kernel.algebra import add, minus, mul
from evoproof.kernel.definedness import defined, domain
from evoproof.kernel.errors import require
from evoproof.kernel.facts import admissible
from evoproof.kernel.formulas import both, compare, conjuncts, implies, negate, positive
from evoproof.kernel.goal import Goal
from evoproof.kernel.meaning import eventual_parts, eventually_holds, growing, restriction, truth_of
from evoproof.kernel.normal import bind, normal, opened, put, rebuild, surely
from evoproof.language import Claim, parse_term
from evoproof.language.claim import fits
from evoproof.language.terms import BINDERS, GROWTH, INFINITY, ONE, Sort, Term, fresh, make, variable

REASONS = ("false", "undefined")


class _Recurrence(NamedTuple):
    """For whole t >= start, the function's value at t is `step`. `listed` are the arguments of its table."""

    t: Term
    start: Term
    step: Term
    listed: list[Term]

    def covers(self, argument: Term) -> bool:
        return argument.op == "num" and argument.sort is Sort.INT and argument.value >= self.start.value


class Witness:
    """`conditions` must hold for these to be legal values."""

    def __init__(self, claim: Claim, data: Mapping[str, Any]) -> None:
        require(data.keys() == claim.sorts.keys(), "witness: every name needs a value, and no other name")
        self.claim = claim
        self.conditions: list[Term] = []
        self.values: dict[Term, Term] = {}
        self.functions: dict[Term, tuple[list[Term], Term]] = {}
        self.recurrences: dict[Term, _Recurrence] = {}
        self._unfolded: dict[Term, Term] = {}
        self.outcomes: list[tuple[Term, dict[Term, Term]]] = []
        self.sequence: tuple[Term, Term] | None = None
        for name in claim.names:
            reader = self._along if name is growing(claim) else getattr(self, f"_read_{name.sort}")
            reader(name, data[name.value])
        require(
            len({len(v.args) for v in self.values.values() if v.op == "coordinates"}) <= 1,
            "witness: dimensions",
        )
        self.conditions += map(self._well_founded, self.recurrences.values())

    def _number(self, source: str, *parameters: Term, sort: Sort = Sort.REAL) -> Term:
        term = parse_term(source, {name.value: name.sort for name in parameters})
        require(term.free <= {*parameters}, f"witness: {source!r} has a name in it")
        self.conditions.append(admissible({variable("value", sort): term}))
        return normal(term)

    def _read_real(self, name: Term, source: str) -> None:
        self.values[name] = self._number(source, sort=name.sort)

    _read_int = _read_real

    def _read_vector(self, name: Term, sources: list[str]) -> None:
        require(isinstance(sources, list) and sources, "witness: a vector is a list of coordinates")
        self.values[name] = make("coordinates", map(self._number, sources))

    def _read_random(self, name: Term, law: Mapping[str, list[str]]) -> None:
        weights = list(map(self._number, law["weights"]))
        self.outcomes = self.outcomes or [(weight, {}) for weight in weights]
        require(weights == [weight for weight, _ in self.outcomes], "witness: the weights must be the same")
        self.conditions += [*map(positive, weights), compare("eq", add(*weights), ONE)]
        for (_, outcome), source in zip(self.outcomes, law["values"], strict=True):
            outcome[name] = self._number(source)

    def _read_function(self, name: Term, table: Mapping[str, Any]) -> None:
        parameters = [variable(parameter) for parameter in table["arguments"]]
        require(len({*parameters}) == len(parameters), "witness: an argument is named twice")
        # The condition has the parameters free, so the formula must be defined for all real arguments.
        body = otherwise = self._number(table["otherwise"], *parameters)
        places = [[self._number(part) for part in key.split(",")] for key in table["values"]]
        require(
            all(part.op == "num" for place in places for part in place), "witness: arguments must be rational"
        )
        require(len({*map(tuple, places)}) == len(places), "witness: an argument has two values")
        for place, source in zip(places, table["values"].values(), strict=True):
            at = dict(zip(parameters, place, strict=True))
            here = normal(make("indicator", [both(*(compare("eq", *pair) for pair in at.items()))]))
            body = add(body, mul(here, minus(self._number(source), put(otherwise, at))))
        self.functions[name] = parameters, body
        if "recurrence" in table:
            require(len(parameters) == 1, "witness: a recurrence has one argument")
            self._read_recurrence(name, parameters[0].value, table["recurrence"], [at for (at,) in places])

    def _read_recurrence(self, name: Term, index: str, rule: Mapping[str, str], listed: list[Term]) -> None:
        require(index not in self.claim.sorts, "witness: the index of a recurrence is a name of the claim")
        require(self.claim.limit is None, "witness: a limit claim takes no recurrence")
        t, start = variable(index, Sort.INT), self._number(rule["from"])
        require(start.op == "num" and start.sort is Sort.INT, "witness: a recurrence starts at an integer")
        step = parse_term(rule["step"], self.claim.sorts | {index: Sort.INT})
        known = {t, *(other for other in self.claim.names if other.sort not in (Sort.VECTOR, Sort.RANDOM))}
        require(step.free <= known and fits(t, step), "witness: the step of a recurrence is not a number")
        self.recurrences[name] = _Recurrence(t, start, step, listed)
        require(not any(map(self.recurrences[name].covers, listed)), "witness: an argument has two values")

    def _well_founded(self, recurrence: _Recurrence) -> Term:
        """Whatever the functions are, the step is defined and uses only earlier values of the sequences."""
        t, start, step, _ = recurrence

        def looks_back(term: Term) -> Term:
            if term.op in BINDERS:
                body, index = opened(term, frozenset([t]))
                limits = term.args[2:]
                return both(bind("all", looks_back(body), index, *limits), *map(looks_back, limits))
            is_call = term.op == "apply" and term.args[0] in self.recurrences
            return both(
                *map(looks_back, term.args), *(positive(minus(t, a)) for a in term.args[1:] if is_call)
            )

        needs = both(domain(step), looks_back(normal(step)))
        return put(bind("all", needs, t, start, INFINITY), self.values)

    def _along(self, name: Term, sequence: Mapping[str, str]) -> None:
        k = variable(sequence["index"], Sort.INT)
        place = self._number(sequence["along"], k, sort=name.sort)
        exists = both(self.conditions.pop(), positive(place))
        self.conditions += [bind("eventually", exists, k), bind("asymptotically", make("o", [ONE, place]), k)]
        self.sequence = k, place

    def at(self, term: Term) -> Term:
        """A normal term with these values put in."""
        return self._expanded(put(term, self.values))

    def _expanded(self, term: Term) -> Term:
        if not any(name.sort in (Sort.FUNCTION, Sort.RANDOM) for name in term.free) or not term.args:
            return term
        if term.op in BINDERS:
            body, index = opened(term)
            return bind(term.op, self._expanded(body), index, *map(self._expanded, term.args[2:]))
        args = [self._expanded(arg) for arg in term.args]
        if term.op == "apply":
            return self._applied(rebuild(term, args))
        if term.op == "E":
            return add(*(mul(weight, put(args[0], outcome)) for weight, outcome in self.outcomes))
        if term.op == "surely":
            return both(*(put(args[0], outcome) for _, outcome in self.outcomes))
        return both() if term.op == "finite" else rebuild(term, args)

    def _applied(self, call: Term) -> Term:
        """At an argument that is not a number a sequence stays a name, which `_definitions` pin down."""
        function, *arguments = call.args
        parameters, body = self.functions[function]
        at = dict(zip(parameters, arguments, strict=True))
        recurrence = self.recurrences.get(function)
        if recurrence is not None and arguments[0].op != "num":
            return call
        if recurrence is None or not recurrence.covers(arguments[0]):
            return put(body, at)
        if call not in self._unfolded:
            self._unfolded[call] = self.at(put(recurrence.step, {recurrence.t: arguments[0]}))
        return self._unfolded[call]

    def _definitions(self) -> Iterator[Term]:
        for name, (t, start, step, listed) in self.recurrences.items():
            equation = compare("eq", make("apply", [name, t]), normal(step))
            yield self.at(bind("all", equation, t, start, INFINITY))
            for call in (make("apply", [name, place]) for place in listed):
                yield compare("eq", call, self._applied(call))

    def example_goal(self) -> Goal:
        """The values are legal and satisfy the assumptions."""
        assumed = both(*(self.at(truth_of(self.claim, formula)) for formula in self.claim.assume))
        # The conditions make the definitions consistent, so they must be proved without them.
        known = both(*self._definitions())
        left = (part for part in conjuncts(assumed) if part not in conjuncts(known))
        admitted = self.at(self._along_sequence("eventually", restriction(self.claim)))
        return Goal((), both(*self.conditions, admitted, *(implies(known, part) for part in left)))

    def _along_sequence(self, op: str, formula: Term) -> Term:
        """`eventually` or `asymptotically`, as the growing name follows the sequence."""
        n = growing(self.claim)
        if n is None or self.sequence is None:
            return formula
        k = fresh("k", Sort.INT, self.claim.names)
        return bind(op, put(formula, {n: put(self.sequence[1], {self.sequence[0]: k})}), k)

    def refutation_goal(self, reason: str, part: int) -> Goal:
        """Moreover `show` fails for `reason`. `part` picks from the `eventual_parts` of a limit claim."""
        require(reason in REASONS, "witness: the reason is 'false' or 'undefined'")
        n = growing(self.claim)
        if n is None or self.sequence is None:
            return Goal((), both(self.example_goal().show, self.at(_fails(self.claim.show, reason))))
        shown, earlier = eventual_parts(self.claim.show)[part], eventual_parts(self.claim.show)[:part]
        if shown.op in GROWTH and reason == "false":
            # Along the sequence, f is not 0 and outgrows g (against O) or keeps up with it (against o).
            f, g = map(normal, shown.args)
            plain = both(defined(*shown.args), compare("ne", f))
            reverse = self._along_sequence("asymptotically", make("o" if shown.op == "O" else "O", [g, f]))
        else:
            plain, reverse = negate(domain(shown)) if shown.op in GROWTH else _fails(shown, reason), both()
        # `and` stops at the first part that fails, so an earlier one must not give the other reason.
        plain = both(*(surely(domain(other)) for other in earlier), plain)
        among = restriction(self.claim)
        reached = [eventually_holds(other, n, among) for other in earlier if reason == "undefined"]
        fails = both(self._along_sequence("eventually", plain), reverse, *reached)
        return Goal((), both(self.example_goal().show, self.at(fails)))


def _fails(formula: Term, reason: str) -> Term:
    exists = surely(domain(formula))
    return both(exists, negate(surely(normal(formula)))) if reason == "false" else negate(exists)
