"""The expected squared loss of a polynomial, as a quadratic form in its coefficients."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, combinations_with_replacement

import sympy

from evoproof.errors import InputError
from evoproof.language import Claim, Term, text
from evoproof.language.operators import Op
from evoproof.language.terms import ONE, TWO, ZERO, free_names, make, substitute, variable
from evoproof.language.types import REAL, Type
from evoproof.symbolic.bridge import Bridge, Expression, Value, as_term, difference, power, product, total

MOST_COEFFICIENTS = 60
Monomial = tuple[int, ...]
"""The indices of the inputs that are multiplied together."""


@dataclass(frozen=True)
class FiniteSupport:
    points: tuple[tuple[Term, ...], ...]
    weights: tuple[Term, ...]


@dataclass(frozen=True)
class UniformBall:
    radius: Term


def finite_support(
    points: Sequence[Sequence[Value]], weights: Sequence[Value] | None = None
) -> FiniteSupport:
    """Exact points, one per row, with their probabilities (equal by default). Both may hold names."""
    weights = [f"1/{len(points)}"] * len(points) if weights is None else weights
    if not points or len(weights) != len(points):
        raise InputError(f"{len(points)} point(s) and {len(weights)} weight(s); give a weight for each point")
    rows = tuple(tuple(as_term("a point", value) for value in point) for point in points)
    return FiniteSupport(rows, tuple(as_term("a weight", weight) for weight in weights))


def uniform_ball(radius: Value = 1) -> UniformBall:
    """The uniform distribution on a ball about 0. The radius may be a name."""
    return UniformBall(as_term("radius", radius))


def _names(stem: str, count: int, kind: Type = REAL) -> tuple[Term, ...]:
    return tuple(variable(f"{stem}_{index}", kind) for index in range(1, count + 1))


def _squared_length(vector: Sequence[Term]) -> Term:
    return total(power(entry, 2) for entry in vector)


class LossForm:
    """p(x), where x = h - f is the error in the k coefficients. `loss_form` builds one.

    Attributes are terms, except `matrix`. Each method returns a claim, and the attributes are only
    SymPy's word until those are proved.
    """

    def __init__(
        self, inputs: int, outputs: int, degree: int, distribution: FiniteSupport | UniformBall | None
    ) -> None:
        self._bridge, self._distribution, self._outputs = Bridge(), distribution, outputs
        self._inputs = _names("Z", inputs, REAL.with_randomness(True))
        self._monomials = [
            monomial
            for size in range(degree + 1)
            for monomial in combinations_with_replacement(range(inputs), size)
        ]
        self.dimension = outputs * len(self._monomials)
        self.errors, self.step, self.hypothesis, self.target = (_names(s, self.dimension) for s in "xyhf")
        self.assume = self._conditions()
        own = {
            name.value for name in (*self.errors, *self.step, *self.hypothesis, *self.target, *self._inputs)
        }
        points = distribution.points if isinstance(distribution, FiniteSupport) else ()
        for name in free_names([*self.assume, *(value for point in points for value in point)]):
            if name.value in own:
                raise InputError(f"the form uses the name {name.value}; rename it in the distribution")
        self._moments = {
            monomial: self._moment(monomial)
            for size in range(2 * degree + 1)
            for monomial in combinations_with_replacement(range(inputs), size)
        }
        block = [[self._moments[tuple(sorted(a + b))] for b in self._monomials] for a in self._monomials]
        self.matrix = sympy.diag(*[sympy.Matrix(block)] * outputs)
        self._x, self._y = (sympy.Matrix([*map(self._bridge.to_sympy, v)]) for v in (self.errors, self.step))
        self._form = sympy.expand(self._x.dot(self.matrix * self._x))
        self._gradient = sympy.Matrix([self._form.diff(x) for x in self._x])
        self.form = self._bridge.to_term(self._form)
        self.trace = self._bridge.to_term(sympy.expand(self.matrix.trace()))
        self.gradient = tuple(map(self._bridge.to_term, self._gradient))

    def _conditions(self) -> tuple[Term, ...]:
        """What makes the distribution one. A condition on numbers alone is settled here."""
        conditions = []
        if isinstance(self._distribution, UniformBall):
            conditions = [make(Op.GT, [self._distribution.radius, ZERO])]
        elif self._distribution is not None:
            conditions = [make(Op.GE, [weight, ZERO]) for weight in self._distribution.weights]
            conditions.append(make(Op.EQ, [total(self._distribution.weights), ONE]))
        relations = {Op.GT: sympy.Gt, Op.GE: sympy.Ge, Op.EQ: sympy.Eq}
        for condition in conditions:
            if not condition.free and not relations[condition.op](
                *map(self._bridge.to_sympy, condition.args)
            ):
                raise InputError(f"the distribution needs {text(condition)}, which is false; correct it")
        return tuple(condition for condition in conditions if condition.free)

    @staticmethod
    def _at(monomial: Monomial, point: Sequence[Term]) -> Term:
        return product(power(value, monomial.count(index)) for index, value in enumerate(point))

    def _expectation(self, monomial: Monomial) -> Term:
        return make(Op.EXPECTATION, [self._at(monomial, self._inputs)])

    def _moment(self, monomial: Monomial) -> Expression:
        given, convert = self._distribution, self._bridge.to_sympy
        if isinstance(given, FiniteSupport):
            pairs = zip(given.weights, given.points, strict=True)
            return sympy.expand(sum(convert(w) * convert(self._at(monomial, point)) for w, point in pairs))
        if given is None:
            return convert(self._expectation(monomial)) if monomial else sympy.S.One
        halves = [sympy.Rational(monomial.count(index), 2) for index in range(len(self._inputs))]
        if not all(half.is_integer for half in halves):
            return sympy.S.Zero
        # The squared coordinates of a uniform point of the ball follow a Dirichlet law.
        moment = sympy.prod(sympy.rf(sympy.S.Half, half) for half in halves)
        moment /= sympy.rf(sympy.Rational(len(halves), 2) + 1, sum(halves))
        return moment * convert(given.radius) ** len(monomial)

    def _loss_of(self, errors: Sequence[Term]) -> Term:
        """The definition of the loss, written out with no help from SymPy."""

        def loss_at(point: Sequence[Term]) -> Term:
            coefficients = iter(errors)
            values = [
                total(
                    product([next(coefficients), self._at(monomial, point)]) for monomial in self._monomials
                )
                for _ in range(self._outputs)
            ]
            return _squared_length(values)

        if isinstance(given := self._distribution, FiniteSupport):
            return total(
                product([w, loss_at(point)]) for w, point in zip(given.weights, given.points, strict=True)
            )
        return make(Op.EXPECTATION, [loss_at(self._inputs)])

    def _as_squares(self, matrix: Expression, vector: Expression) -> Term:
        """A positive semidefinite form as a sum of weighted squares, by exact elimination."""
        squares = []
        for index in range(self.dimension):
            if (pivot := matrix[index, index]) != 0:
                row = matrix[index, :] / pivot
                squares.append(product([self._term(pivot), power(self._term(row.dot(vector)), 2)]))
                matrix = (matrix - pivot * row.T * row).expand()
        return total(squares)

    def _term(self, expression: Expression) -> Term:
        return self._bridge.to_term(sympy.expand(expression))

    @cached_property
    def _is_rational(self) -> bool:
        return all(entry.is_Rational for entry in self.matrix)

    @cached_property
    def squares(self) -> Term:
        """The certificate: the form as a non-negative combination, or expectation, of squares."""
        if self._is_rational or isinstance(self._distribution, UniformBall):
            return self._as_squares(self.matrix, self._x)
        return self._loss_of(self.errors)

    @cached_property
    def linear(self) -> Term:
        """The linear term of p(x + y)."""
        return total(map(product, zip(self.gradient, self.step, strict=True)))

    @cached_property
    def quadratic(self) -> Term:
        """The quadratic term of p(x + y): half the Hessian, at y."""
        return self._term(self._y.dot(self._gradient.jacobian(self._x) * self._y) / 2)

    def at(self, point: Sequence[Term]) -> Term:
        """The form with `point` in place of x."""
        return substitute(self.form, dict(zip(self.errors, point, strict=True)))

    def _claim(self, sides: Sequence[Term], *relations: Op, assume: Sequence[Term] = ()) -> Claim:
        show = make(Op.CHAIN, sides, relations) if len(relations) > 1 else make(relations[0], sides)
        return Claim((), (*self.assume, *assume), show)

    def equals_loss(self) -> Claim:
        """The expected loss of h against f is p(h - f). For the ball, its moments are the assumptions."""
        errors = [*map(difference, self.hypothesis, self.target)]
        moments = [
            make(Op.EQ, [self._expectation(monomial), self._bridge.to_term(moment)])
            for monomial, moment in self._moments.items()
            if monomial and isinstance(self._distribution, UniformBall)
        ]
        return self._claim([self._loss_of(errors), self.at(errors)], Op.EQ, assume=moments)

    def is_positive_semidefinite(self) -> Claim:
        """p(x) equals `squares`, which is not negative."""
        return self._claim([self.form, self.squares, ZERO], Op.EQ, Op.GE)

    def expansion_is_exact(self) -> Claim:
        """p(x + y) = p(x) + `linear` + `quadratic`."""
        moved = self.at([*map(total, zip(self.errors, self.step, strict=True))])
        return self._claim([moved, total([self.form, self.linear, self.quadratic])], Op.EQ)

    def linear_bound(self) -> Claim:
        """(2 p(x))^2 <= |gradient|^2 |x|^2, through Lagrange's identity."""
        pairs = combinations(zip(self.gradient, self.errors, strict=True), 2)
        slack = _squared_length([difference(product([g, y]), product([h, x])) for (g, x), (h, y) in pairs])
        bound = product([_squared_length(self.gradient), _squared_length(self.errors)])
        radial = power(product([TWO, self.form]), 2)
        return self._claim([radial, difference(bound, slack), bound], Op.EQ, Op.LE)

    def quadratic_bound(self) -> Claim:
        """`quadratic` <= sigma |y|^2, where sigma is `trace`."""
        bound = product([self.trace, _squared_length(self.step)])
        if not self._is_rational:
            return self._claim([self.quadratic, bound], Op.LE)
        slack = self._as_squares(self.matrix.trace() * sympy.eye(self.dimension) - self.matrix, self._y)
        return self._claim([self.quadratic, difference(bound, slack), bound], Op.EQ, Op.LE)


def loss_form(
    *, inputs: int, outputs: int, degree: int, distribution: FiniteSupport | UniformBall | None = None
) -> LossForm:
    """The form for polynomials from R^n to R^m of degree at most d.

    With no `distribution` the inputs are random variables Z_1, Z_2, ..., and the entries are their moments.
    """
    if (
        not all(isinstance(size, int) for size in (inputs, outputs, degree))
        or min(inputs, outputs, degree + 1) < 1
    ):
        raise InputError("inputs and outputs are whole numbers from 1, and degree is a whole number from 0")
    if (
        max(inputs, degree) > MOST_COEFFICIENTS
        or outputs * math.comb(inputs + degree, degree) > MOST_COEFFICIENTS
    ):
        raise InputError(f"a form is limited to {MOST_COEFFICIENTS} coefficients; lower the inputs or degree")
    if not isinstance(distribution, FiniteSupport | UniformBall | None):
        raise InputError("the distribution must be exact; build it with finite_support or uniform_ball")
    if isinstance(distribution, FiniteSupport) and {len(point) for point in distribution.points} != {inputs}:
        raise InputError(f"every point needs {inputs} coordinate(s), one per input")
    return LossForm(inputs, outputs, degree, distribution)
