"""What `reassoc` and `arcp` let an expression become: any term that is the same over the reals.

An op cannot list those terms, so it offers a recogniser, and the prover brings candidates to it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

from semantics.execution.inputs import Inputs
from semantics.floats.expressions import (
    Expression,
    Reals,
    TooLarge,
    reciprocal_form,
    rounded,
    value_of,
)
from semantics.floats.formats import FloatFormat
from semantics.terms import FALSE, Term, any_of, fp, ite

MAX_SIZE = 260  # of an expression: enough for a sum over 128 lanes
MAX_CANDIDATES = 600
MAX_FOLDED_CONSTANTS = 5
MAX_FOLDINGS = 64

_PLAIN_OPS = {"fp.add": "add", "fp.mul": "multiply", "fp.div": "divide", "fp.fma": "fma"}


class FlaggedTerms(dict[Term, Expression]):
    """For each term that an op with flags has built, that op on its operands as leaves.

    The choices that flags add hide this from the term's own structure. Only a recogniser reads it.
    """

    def __init__(self, inputs: Inputs) -> None:
        super().__init__()


class Rearranger:
    """Recognises the rearrangements of one expression."""

    def __init__(self, expression: Expression, flagged: FlaggedTerms) -> None:
        self._source, self._flagged = expression, flagged
        self._reals = Reals()
        self._flags = _common_flags(expression.ops()) | (expression.flags & {"nsz", "contract"})
        self._leaves = dict.fromkeys(part.number for part in expression.parts() if not part.op)
        self._read: dict[Term, Expression | None] = {}
        self._foldings: Mapping[Fraction, list[Fraction]] | None = None

    def among(self, terms: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
        """Each value that the expression may take from these terms, and when that is poison."""
        sort = self._source.number.sort
        candidates = [term for term in terms if term.sort == sort][-MAX_CANDIDATES:]
        readable = [found for term in candidates if (found := self._expression(term))]
        for found in reversed(readable):
            opposite = Expression(fp.negate(found.number), "negate", (found,))
            for target in (found, opposite):
                with suppress(TooLarge):
                    if self._is_same(target) and self._flags_allow(target):
                        yield self._taken(target)

    def _expression(self, term: Term) -> Expression | None:
        """The term as an expression in this one's leaves, and constants."""
        if term not in self._read:
            self._read[term] = found = self._unfolded(term)
            if found and found.size > MAX_SIZE:
                self._read[term] = None
        return self._read[term]

    def _unfolded(self, term: Term) -> Expression | None:
        if term in self._leaves or term.is_constant:
            return Expression(term)
        if described := self._flagged.get(term):
            op, flags = described.op, described.flags
            parts = tuple(operand.number for operand in described.operands)
        elif term.op == "fp.neg" or (term.op in _PLAIN_OPS and term.payload is fp.NEAREST):
            op, flags, parts = _PLAIN_OPS.get(term.op, "negate"), frozenset(), term.args
        else:
            return None
        operands = tuple(filter(None, map(self._expression, parts)))
        return Expression(term, op, operands, flags) if len(operands) == len(parts) else None

    def _is_same(self, target: Expression) -> bool:
        if "reassoc" not in self._flags:
            return reciprocal_form(self._source) == reciprocal_form(target)
        if self._reals.are_equal(self._source, target):
            return True
        constants = dict.fromkeys(
            p.number for p in target.parts() if not p.op and value_of(p.number)
        )
        if not constants:
            return False
        if self._foldings is None:
            own = {value for leaf in self._leaves if (value := value_of(leaf))}
            self._foldings = _foldings(own, target.number.format, "arcp" in self._flags)
        meanings = (_meanings(constant, self._foldings) for constant in constants)
        return any(
            self._reals.are_equal(self._source, target, dict(zip(constants, values, strict=True)))
            for values in islice(product(*meanings), 1, MAX_FOLDINGS)
        )

    def _flags_allow(self, target: Expression) -> bool:
        """The target may have no freedom, and use no step, for which this one lacks the flag."""
        source = self._source
        for part in target.ops():
            alike = source.ops(part.op)
            allowed = self._flags | (_common_flags(alike) if alike else frozenset())
            needed = part.flags | ({"contract"} if part.op == "fma" and not alike else set())
            if not needed <= allowed:
                return False
        if "arcp" in self._flags:
            return True
        divisors = [self._reals.leaves_in(part.operands[1]) for part in source.ops("divide")]
        return _reciprocals(target) <= _reciprocals(source) and all(
            any(self._reals.leaves_in(part.operands[1]) <= leaves for leaves in divisors)
            for part in target.ops("divide")
        )

    def _taken(self, target: Expression) -> tuple[Term, Term]:
        source, reals = self._source, self._reals
        # Where the source divides by zero or takes the root of a negative, no identity holds.
        kept = {leaf for part in target.ops("divide") for leaf in reals.leaves_in(part.operands[1])}
        divisors = [part.operands[1] for part in source.ops("divide")]
        outside = [fp.is_zero(d.number) for d in divisors if not reals.leaves_in(d) <= kept]
        if len(target.ops("square_root")) < len(source.ops("square_root")):
            radicands = (part.operands[0].number for part in source.ops("square_root"))
            outside += (fp.less(number, number.like(0)) for number in radicands)
        if "nsz" not in self._flags:  # over the reals a zero has no sign, so that stays as it is
            outside.append(fp.is_zero(source.number) & fp.is_zero(target.number))
        stays = any_of(outside)
        # The rearranged ops inherit the flags that all of the original ones have.
        tests = {"nnan": fp.is_nan, "ninf": fp.is_infinite}
        breaks = (tests[f](part.number) for f in tests if f in self._flags for part in target.ops())
        return ite(stays, source.number, target.number), ite(stays, FALSE, any_of(breaks))


def _common_flags(parts: Sequence[Expression]) -> frozenset[str]:
    """A negation is exact, so it needs no flag."""
    flags = [part.flags for part in parts if part.op != "negate"] or [p.flags for p in parts]
    return frozenset.intersection(*flags)


def _reciprocals(expression: Expression) -> int:
    """How many factors are a constant over something, which only `arcp` may introduce."""
    factors = (operand for part in expression.ops("multiply", "fma") for operand in part.operands)
    return sum(f.op == "divide" and f.operands[0].number.is_constant for f in factors)


def _meanings(constant: Term, foldings: Mapping[Fraction, list[Fraction]]) -> list[Fraction]:
    value = value_of(constant) or Fraction(0)
    others = (exact if value > 0 else -exact for exact in foldings.get(abs(value), ()))
    return list(dict.fromkeys([value, *others]))


def _foldings(
    constants: set[Fraction], format: FloatFormat, has_reciprocals: bool
) -> dict[Fraction, list[Fraction]]:
    """For each size that folding up to three constants gives, the real ones that it stands for."""
    sizes = sorted({abs(constant) for constant in constants})[:MAX_FOLDED_CONSTANTS]
    given = [(size, size) for size in sizes]
    found: dict[Fraction, list[Fraction]] = defaultdict(list)
    latest = given
    for _ in range(1 if len(sizes) < 2 else 2):
        steps = []
        for (a, x), (b, y) in product(latest, [*given, (Fraction(1), Fraction(1))]):
            steps += [(a + b, x + y), (abs(a - b), abs(x - y)), (a * b, x * y), (a / b, x / y)]
            steps += [(b / a, y / x)] if has_reciprocals or b in sizes else []
        results = ((rounded(size, format), exact) for size, exact in dict.fromkeys(steps))
        latest = [(size, exact) for size, exact in results if size and exact]
        for size, exact in latest:
            found[size] += [exact] * (exact != size)
    return found
