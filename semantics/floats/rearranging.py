"""What `reassoc` and `arcp` let an expression become: any term that is the same over the reals.

An op cannot list those terms, so it offers a recogniser, and the prover brings candidates to it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from typing import TypeAlias

from semantics.execution.inputs import Inputs
from semantics.floats.expressions import (
    Expression,
    Reals,
    TooLarge,
    reciprocal_form,
    rounded,
    value_of,
)
from semantics.floats.folding import foldings_of, meanings_of
from semantics.terms import FALSE, Term, any_of, fp, ite

MAX_SIZE = 260  # of an expression: enough for a sum over 128 lanes
MAX_CANDIDATES = 600
MAX_FOLDINGS = 64

_PLAIN_OPS = {"fp.add": "add", "fp.mul": "multiply", "fp.div": "divide", "fp.fma": "fma"}
_SUMS = ("add", "subtract", "fma")

_Meanings: TypeAlias = Mapping[Term, Fraction]  # of the folded constants of the target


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
        self._fusible = {p.number for p in expression.parts() if not p.op and p.flags}
        self._may_fuse = "contract" in _common_flags([expression, *expression.ops("multiply")])
        self._read: dict[Term, Expression | None] = {}
        self._foldings: Mapping[Fraction, list[Fraction]] | None = None

    def among(self, terms: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
        """Each value that the expression may take from these terms, and when that is poison."""
        format = self._source.number.format
        # The bits of a constant hold no trace of the number.
        numbers = (
            fp.from_bits(term, format) if term.is_constant and term.sort == format.width else term
            for term in terms
        )
        candidates = [n for n in dict.fromkeys(numbers) if n.sort == format][-MAX_CANDIDATES:]
        readable = [found for term in candidates if (found := self._expression(term))]
        for found in reversed(readable):
            opposite = Expression(fp.negate(found.number), "negate", (found,))
            for target in (found, opposite):
                with suppress(TooLarge):
                    meanings = self._meanings_if_same(target)
                    if meanings is not None and self._flags_allow(target):
                        yield self._taken(target, meanings)

    def _expression(self, term: Term) -> Expression | None:
        """The term as an expression in this one's leaves, and finite constants."""
        if term not in self._read:
            self._read[term] = found = self._unfolded(term)
            if found and found.size > MAX_SIZE:
                self._read[term] = None
        return self._read[term]

    def _unfolded(self, term: Term) -> Expression | None:
        if term in self._leaves or value_of(term) is not None:
            return Expression(term)
        if described := self._flagged.get(term):
            op, flags = described.op, described.flags
            parts = tuple(operand.number for operand in described.operands)
        elif term.op == "fp.neg" or (term.op in _PLAIN_OPS and term.payload is fp.NEAREST):
            op, flags, parts = _PLAIN_OPS.get(term.op, "negate"), frozenset(), term.args
        else:
            return None
        operands = tuple(filter(None, map(self._expression, parts)))
        if len(operands) < len(parts):
            return None
        if described and op in ("add", "subtract") and "contract" in flags:
            pairs = zip(described.operands, operands, strict=True)
            if any(leaf.flags and not self._can_fuse(operand) for leaf, operand in pairs):
                return None
        return Expression(term, op, operands, flags)

    def _can_fuse(self, product: Expression) -> bool:
        """A product that is a leaf here was computed outside, with flags of its own."""
        if product.op == "negate":
            return self._can_fuse(product.operands[0])
        return self._may_fuse if product.op else product.number in self._fusible

    def _meanings_if_same(self, target: Expression) -> _Meanings | None:
        if "reassoc" not in self._flags:
            is_same = reciprocal_form(self._source) == reciprocal_form(target)
            is_allowed = is_same and "arcp" in self._flags
            return {} if is_allowed and _has_no_other_constant(target, self._source) else None
        if self._reals.are_equal(self._source, target):
            return {}
        constants = dict.fromkeys(
            p.number for p in target.parts() if not p.op and value_of(p.number)
        )
        if not constants:
            return None
        if self._foldings is None:
            own = {value for leaf in self._leaves if (value := value_of(leaf))}
            self._foldings = foldings_of(own, target.number.format, "arcp" in self._flags)
        rows = product(*(meanings_of(constant, self._foldings) for constant in constants))
        ways = (dict(zip(constants, row, strict=True)) for row in islice(rows, 1, MAX_FOLDINGS))
        return next((way for way in ways if self._reals.are_equal(self._source, target, way)), None)

    def _flags_allow(self, target: Expression) -> bool:
        """The target may have no freedom, and use no step, for which this one lacks the flag."""
        source = self._source
        for part in target.ops():
            alike = source.ops(part.op)
            allowed = self._flags | (_common_flags(alike) if alike else frozenset())
            if not part.flags <= allowed or (part.op == "fma" and not (alike or self._may_fuse)):
                return False
        if "arcp" in self._flags:
            return True
        divisors = [self._reals.leaves_in(part.operands[1]) for part in source.ops("divide")]
        return _reciprocals(target) <= _reciprocals(source) and all(
            any(self._reals.leaves_in(part.operands[1]) <= leaves for leaves in divisors)
            for part in target.ops("divide")
        )

    def _taken(self, target: Expression, meanings: _Meanings) -> tuple[Term, Term]:
        source = self._source
        outside = [
            *self._outside_the_reals(source, {}, target, meanings),
            *self._outside_the_reals(target, meanings, source, {}),
        ]
        if "nsz" not in self._flags and not _zeros_agree(source, target):
            # Over the reals a zero has no sign, so that stays as it is.
            outside.append(fp.is_zero(source.number) & fp.is_zero(target.number))
        if not all("nsz" in part.flags for part, _ in _divisions(source)):
            outside += (
                *_other_zero_divisors(source, target),
                *_other_zero_divisors(target, source),
                *_flipped_zero_divisors(target),
            )
        if source.steps == 1 and not target.steps:  # a - a or a * 0: a fold, which needs `nnan`
            outside.append(fp.is_nan(source.number))
        stays = any_of(outside)
        # The rearranged ops inherit the flags that all of the original ones have.
        tests = {"nnan": fp.is_nan, "ninf": fp.is_infinite}
        breaks = (tests[f](part.number) for f in tests if f in self._flags for part in target.ops())
        return ite(stays, source.number, target.number), ite(stays, FALSE, any_of(breaks))

    def _outside_the_reals(
        self, one: Expression, meanings: _Meanings, other: Expression, others: _Meanings
    ) -> Iterator[Term]:
        """Where one side alone divides by zero or takes a root of a negative: no identity holds."""
        reals = self._reals
        shared = {
            f for part in other.ops("divide") for f in reals.factors(part.operands[1], others)
        }
        for part in one.ops("divide"):
            if not reals.factors(part.operands[1], meanings) <= shared:
                yield fp.is_zero(part.operands[1].number)
        radicands = {reals.form(part.operands[0], others) for part in other.ops("square_root")}
        for part in one.ops("square_root"):
            if reals.form(part.operands[0], meanings) not in radicands:
                yield _is_negative(part.operands[0])
        yield from self._outside_cancelled_powers(one, meanings, other, others)
        if one is not self._source:
            yield from self._outside_new_powers(one, meanings)

    def _outside_cancelled_powers(
        self, one: Expression, meanings: _Meanings, other: Expression, others: _Meanings
    ) -> Iterator[Term]:
        """A power of zero is a zero divisor, unless the other side has a power in its place."""
        form = self._reals.form
        own = {form(part, meanings) for part in one.ops("power")}
        if all(form(part, others) in own for part in other.ops("power")):
            shared = {form(part, others) for part in _dividing_powers(other)}
            alone = (part for part in _dividing_powers(one) if form(part, meanings) not in shared)
            yield from (fp.is_zero(part.operands[0].number) for part in alone)

    def _outside_new_powers(self, target: Expression, meanings: _Meanings) -> Iterator[Term]:
        """Powers may be joined, as LLVM does. Any other new one may have no real value."""
        source, form = self._source, self._reals.form
        kept = {form(part, {}) for part in source.ops("power")}
        old_bases, new_bases = (
            Counter(form(part.operands[0], values) for part in side.ops("power"))
            for side, values in ((source, {}), (target, meanings))
        )
        for part in (each for each in target.ops("power") if form(each, meanings) not in kept):
            base = part.operands[0]
            key = form(base, meanings)
            old_uses, new_uses = (
                sum(each.number is base.number for each in side.parts())
                for side in (source, target)
            )
            if not old_bases[key] or new_bases[key] > 1:
                yield fp.is_nan(part.number) | fp.is_zero(base.number)
            elif new_uses > max(old_uses, 1):  # a ** b * a divides by zero at b = -1
                yield fp.is_zero(base.number)


def _has_no_other_constant(target: Expression, source: Expression) -> bool:
    """Two neighbouring divisors can have one rounded reciprocal, but neither may be the other."""
    old, new = (
        {abs(value) for part in side.parts() if not part.op and (value := value_of(part.number))}
        for side in (source, target)
    )
    return new <= {Fraction(1), *old, *(rounded(1 / size, source.number.format) for size in old)}


def _divisions(expression: Expression) -> Iterator[tuple[Expression, Expression]]:
    """Each op that may divide, and its divisor. A power does if its exponent is negative."""
    yield from ((part, part.operands[1]) for part in expression.ops("divide"))
    for part in expression.ops("power"):
        base, exponent = part.operands
        if (value := value_of(exponent.number)) is None or value < 0:
            yield part, base


def _dividing_powers(expression: Expression) -> Iterator[Expression]:
    """Those with a constant, whole exponent are products, and so have factors."""
    for division in expression.ops("divide"):
        for part in division.operands[1].ops("power"):
            if (value := value_of(part.operands[1].number)) is None or value.denominator > 1:
                yield part


def _is_negative(expression: Expression) -> Term:
    return fp.less(expression.number, expression.number.like(0))


def _zeros_agree(source: Expression, target: Expression) -> bool:
    """In any order, a sum is -0 only if all that it adds is. This spares the solver that fact."""
    is_plain = not any(part.flags & {"nsz", "contract"} for part in target.ops())
    return is_plain and _addends(source) == _addends(target)


def _addends(expression: Expression) -> set[Term]:
    if expression.op == "add":
        return _addends(expression.operands[0]) | _addends(expression.operands[1])
    if expression.op == "subtract":
        return _addends(expression.operands[0]) | {fp.negate(expression.operands[1].number)}
    return {expression.number}


def _other_zero_divisors(one: Expression, other: Expression) -> Iterator[Term]:
    """A rearranged sum may give the other zero, and a division by that the other infinity."""
    kept = {part.number for part in other.parts()}
    for _, divisor in _divisions(one):
        if any(part.number not in kept for part in divisor.ops(*_SUMS)):
            yield fp.is_zero(divisor.number)


def _flipped_zero_divisors(target: Expression) -> Iterator[Term]:
    """`nsz` may move to another op, but the sign of a zero divisor is that of an infinity."""
    for division, divisor in _divisions(target):
        if any("nsz" in part.flags for part in (division, *divisor.ops())):
            yield fp.is_zero(divisor.number)


def _common_flags(parts: Sequence[Expression]) -> frozenset[str]:
    """A negation is exact, so it needs no flag."""
    flags = [part.flags for part in parts if part.op != "negate"] or [p.flags for p in parts]
    return frozenset.intersection(*flags)


def _reciprocals(expression: Expression) -> int:
    """How many factors are a constant over something, which only `arcp` may introduce."""
    factors = (operand for part in expression.ops("multiply", "fma") for operand in part.operands)
    return sum(map(_is_reciprocal, factors))


def _is_reciprocal(factor: Expression) -> bool:
    if factor.op == "negate":
        return _is_reciprocal(factor.operands[0])
    return factor.op == "divide" and factor.operands[0].number.is_constant
