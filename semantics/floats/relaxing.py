"""An op's result under `reassoc`, `arcp` and `afn`, which permit rewrites and fix no value.

| Polarity | For a proof | For a refutation |
|---|---|---|
| over | An uninterpreted function of the exact value | Anything near the value as written |
| under | That function, or a recognised rearrangement | The exact value |
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import combinations

from semantics.execution.run import Run
from semantics.execution.settings import Goal, Polarity
from semantics.floats.arithmetic import any_nan
from semantics.floats.drift import Drifts, is_round, near
from semantics.floats.expressions import EXPONENTIALS, FUNCTIONS, Expression, value_of
from semantics.floats.rearranging import MAX_SIZE, FlaggedTerms, Rearranger
from semantics.readings import Assumption
from semantics.terms import FALSE, Symbol, Term, all_of, always_zero, any_of, call, fp, ite
from semantics.values import Float, Int, Scalar, where

RELAXED = Assumption(
    "relaxed-flags",
    "Ops that all carry reassoc may become any expression that is equal over the reals, and arcp "
    "allows reciprocals; poison and the sign of zero stay exact. A refutation survives the loss of "
    "half the bits in each such op, and any value from a function with afn.",
)
MAX_TERMS_TO_SEARCH = 3_000

Flags = frozenset[str]
_FUSIBLE = frozenset({"contract"})


class Leeway(Enum):
    """What kind of op it is, to the flags that permit rewrites. The value is those that count."""

    NONE = "none", ()
    NEGATE = "negate", ()
    ADD = "add", ("reassoc",)
    SUBTRACT = "subtract", ("reassoc",)
    MULTIPLY = "multiply", ("reassoc", "arcp")  # a * (1 / b) may become a / b
    DIVIDE = "divide", ("reassoc", "arcp", "afn")
    FMA = "fma", ("reassoc",)
    FUNCTION = "function", ("reassoc", "afn")
    FORMULA = "formula", ("reassoc",)  # several steps, which we do not see into

    def __init__(self, op: str, flags: tuple[str, ...]) -> None:
        self.op, self.flags = op, frozenset(flags)

    @property
    def is_arithmetic(self) -> bool:
        return self.op in ("add", "subtract", "multiply", "divide", "fma")


@dataclass(frozen=True)
class FlaggedOp:
    leeway: Leeway
    flags: Flags
    identity: Symbol  # of its semantics, and their attributes
    operands: Sequence[Scalar]  # before `nsz` has flipped a zero
    exact: Scalar

    @property
    def relaxing(self) -> Flags:
        return self.flags & self.leeway.flags

    @property
    def name(self) -> str:
        return self.identity.name.split()[0] if self.leeway is Leeway.FUNCTION else self.leeway.op


@dataclass
class _Expressions:
    """The expression behind each number of this side that may be part of a larger one."""

    by_number: dict[Term, Expression] = field(default_factory=dict)
    fenced: set[Term] = field(default_factory=set)


def deviation(
    name: str, width: int, arguments: Sequence[Term], *, commutes: bool = False
) -> tuple[Term, Term]:
    """Whether an uninterpreted function differs from a known one (in no sample), and its bits."""
    whether, bits = (Symbol(n, always_zero, commutes=commutes) for n in (f"{name} deviates", name))
    return call(whether, 1, *arguments).bit(0), call(bits, width, *arguments)


def relaxed(run: Run, op: FlaggedOp) -> Scalar:
    exact = op.exact
    if op.leeway.is_arithmetic and not _is_ieee(exact):
        op = replace(op, leeway=Leeway.FUNCTION)
    if op.relaxing:
        run.assume(RELAXED)
        run.approximates(f"the difference may be one that {', '.join(sorted(op.relaxing))} permits")
    if run.goal is Goal.REFUTATION:
        return _anything_near(run, op) if op.relaxing and run.polarity is Polarity.OVER else exact
    result = exact
    if op.relaxing and run.polarity is Polarity.OVER:
        result = _with_number(run, exact, _deviating(op, op.relaxing))
    elif op.relaxing and op.leeway.is_arithmetic and not run.indices:
        result = _rearranged(run, op)
    elif op.relaxing:
        options = [_number(exact), *(_deviating(op, flags) for flags in _subsets(op.relaxing))]
        result = _with_number(run, exact, run.pick("relaxed", options))
        if _may_become_a_product(run, op):
            result = _rearranged(run, replace(op, exact=result))
    _describe(run, op, result)
    return result


def _number(value: Scalar) -> Term:
    return value.number if isinstance(value, Float) else value.bits


def _is_ieee(value: Scalar) -> bool:
    return isinstance(value, Float) and value.format.is_ieee


def _subsets(flags: Flags) -> list[Flags]:
    """Whatever fewer flags allow, these do too."""
    return [frozenset(c) for n in range(len(flags)) for c in combinations(sorted(flags), n + 1)]


def _with_number(run: Run, exact: Scalar, number: Term) -> Scalar:
    if number is _number(exact):
        return exact
    if isinstance(exact, Int):
        return Int(number, exact.poison)
    if exact.format.is_ieee:
        return replace(exact, number=number, is_raw=False)
    return any_nan(run, exact.format, number).poisoned(exact.poison)


def _deviating(op: FlaggedOp, flags: Flags) -> Term:
    """Whatever an implementation with these flags gives."""
    exact = op.exact
    if op.leeway.is_arithmetic:
        return _Step(op.leeway, _number(exact), [*map(_number, op.operands)]).deviating(flags)
    types = [str(v.format if isinstance(v, Float) else v.width) for v in (*op.operands, exact)]
    name = f"{op.identity.name} {types} {sorted(flags)}"
    arguments = [_number(operand) for operand in op.operands]
    deviates, bits = deviation(name, exact.bits.width, arguments, commutes=op.identity.commutes)
    other = Float.from_bits(bits, exact.format).number if isinstance(exact, Float) else bits
    return ite(deviates, other, _number(exact))


@dataclass(frozen=True)
class _Step:
    """One op of arithmetic. Ops that have the same exact result deviate alike."""

    leeway: Leeway
    exact: Term
    operands: Sequence[Term]

    def deviating(self, flags: Flags) -> Term:
        """Another finite size for a finite one, and any for an avoidable one. The sign stays."""
        format, size = self.exact.format, fp.absolute(self.exact)
        deviates, bits = deviation(self.label(flags), format.width, [size])
        other = fp.absolute(fp.from_bits(bits, format))
        may_deviate = ite(_is_ordinary(size), _is_ordinary(other), self._is_avoidable(flags))
        signed = ite(fp.is_negative(self.exact), fp.negate(other), other)
        return ite(deviates & may_deviate, signed, self.exact)

    def label(self, flags: Flags) -> str:
        """Names the deviation. x * 1 has its own, or it would lend its flags to what gave x."""
        neutral = (0,) if self.leeway in (Leeway.ADD, Leeway.SUBTRACT) else (1, -1)
        sides = {Leeway.DIVIDE: self.operands[1:], Leeway.FMA: []}.get(self.leeway, self.operands)
        kind = "kept size" if any(value_of(x) in neutral for x in sides) else "size"
        return f"{kind} in {self.exact.format} {sorted(flags)}"

    def _is_avoidable(self, flags: Flags) -> Term:
        """Whether another order may miss this zero or infinity: 0 * (1 / b) can be NaN."""
        are_finite = all_of(~fp.is_nan(x) & ~fp.is_infinite(x) for x in self.operands)
        if self.leeway is Leeway.MULTIPLY:
            # A zero factor stays one unless the product is regrouped, which takes `reassoc`.
            has_zero = any_of(map(fp.is_zero, self.operands))
            return are_finite if "reassoc" in flags else are_finite & ~has_zero
        is_division = self.leeway is Leeway.DIVIDE
        return are_finite & ~fp.is_zero(self.operands[1] if is_division else self.exact)


def _is_ordinary(number: Term) -> Term:
    return all_of(~test(number) for test in (fp.is_nan, fp.is_infinite, fp.is_zero))


def _leaves(op: FlaggedOp) -> tuple[Expression, ...]:
    return tuple(
        Expression(
            _number(x), flags=_FUSIBLE if isinstance(x, Float) and x.factors else frozenset()
        )
        for x in op.operands
    )


def _expression(run: Run, op: FlaggedOp, number: Term) -> Expression:
    """The op, with the ops behind its operands as far as they share a permission with it."""
    state = run.state(_Expressions)

    def behind(part: Expression, shared: str) -> Expression:
        term, found = part.number, state.by_number.get(part.number)
        leaf = Expression(term, flags=part.flags & _FUSIBLE)
        if term in state.fenced:
            return leaf
        if found is None and term.op == "fp.neg":
            return Expression(term, "negate", (behind(replace(leaf, number=term.args[0]), shared),))
        if found is None or found.size > MAX_SIZE:
            return leaf
        if found.op != "negate" and shared not in found.flags:
            return leaf
        return replace(found, operands=tuple(behind(each, shared) for each in found.operands))

    permissions = [flag for flag in ("reassoc", "arcp") if flag in op.relaxing] or ["arcp"]
    ways = (tuple(behind(leaf, shared) for leaf in _leaves(op)) for shared in permissions)
    return max((Expression(number, op.name, way, op.flags) for way in ways), key=lambda e: e.size)


def fenced(run: Run, value: Float) -> Float:
    """The value, which no later op may fuse with or rearrange."""
    number = value.number  # negated again, a negation is the term behind it
    run.state(_Expressions).fenced |= {number, *(number.args if number.op == "fp.neg" else ())}
    return value.unfusible()


def _describe(run: Run, op: FlaggedOp, result: Scalar) -> None:
    number = _number(result)
    is_known = op.leeway.is_arithmetic or op.name in ("negate", *FUNCTIONS)
    is_known &= _is_ieee(result)  # or else its number would pass for one of the carrier's
    is_new = all(number is not _number(operand) for operand in op.operands)
    is_new &= op.name != "negate" or _number(op.operands[0]).op != "fp.neg"  # -(-x) is x again
    if is_known and is_new and not number.is_constant:
        freedom = op.relaxing | (op.flags & {"nsz", "contract"})
        run.inputs.description(FlaggedTerms).setdefault(
            number, Expression(number, op.name, _leaves(op), freedom)
        )
        if run.polarity is Polarity.UNDER and (op.relaxing or op.name == "negate"):
            run.state(_Expressions).by_number[number] = _expression(run, op, number)


def _may_become_a_product(run: Run, op: FlaggedOp) -> bool:
    """Whether it is a power whose exponent is a constant, or an expression that it can split."""
    if op.name not in (*EXPONENTIALS, "power") or "reassoc" not in op.flags or run.indices:
        return False
    exponent = _expression(run, op, _number(op.exact)).operands[-1]
    return _is_ieee(op.exact) and bool(exponent.op or exponent.number.is_constant)


def _rearranged(run: Run, op: FlaggedOp) -> Scalar:
    exact, flagged = _number(op.exact), run.inputs.description(FlaggedTerms)
    expression = _expression(run, op, exact)
    subject = list(dict.fromkeys(part.number for part in expression.parts()))
    poison_of: dict[Term, Term] = {}

    def values(numbers: Sequence[Term], terms: Sequence[Term]) -> list[Term]:
        as_written, present = numbers[0], set(terms[-4 * MAX_TERMS_TO_SEARCH :])
        number_of = dict(zip(subject, numbers, strict=True)).__getitem__
        step = _Step(op.leeway, as_written, [number_of(x.number) for x in expression.operands])
        subsets = _subsets(op.relaxing)[::-1] if op.leeway.is_arithmetic else []
        deviations = [step.deviating(flags) for flags in subsets]
        used = {term.payload.name for term in present if term.op == "call"}
        likely = (d for d, f in zip(deviations, subsets, strict=True) if step.label(f) in used)
        found = {}
        is_kept = present.intersection(deviations) - {as_written}
        if not is_kept and not (as_written in present and len(terms) > MAX_TERMS_TO_SEARCH):
            known = _with_numbers(expression, number_of)
            found = dict(Rearranger(known, flagged).among(terms))
        poison_of.update(found)
        return list(map(fp.to_bits, dict.fromkeys([*found, *likely, as_written, *deviations])))

    def poison(numbers: Sequence[Term], terms: Sequence[Term]) -> list[Term]:
        return [Int.boolean(poison_of.get(numbers[0], FALSE)).bits]

    bits = run.choose("rearranged", exact.format.width, *subject, witnesses=values)
    result = _with_number(run, op.exact, fp.from_bits(bits, exact.format))
    if not op.flags & {"nnan", "ninf"}:
        return result
    return result.poisoned(run.choose("broken flag", 1, _number(result), witnesses=poison).bit(0))


def _with_numbers(expression: Expression, number_of: Callable[[Term], Term]) -> Expression:
    operands = tuple(_with_numbers(operand, number_of) for operand in expression.operands)
    return replace(expression, number=number_of(expression.number), operands=operands)


def _anything_near(run: Run, op: FlaggedOp) -> Scalar:
    exact = op.exact
    floats = [value for value in op.operands if isinstance(value, Float)]
    type = exact.format if isinstance(exact, Float) else run.element_type
    anything = run.layout.scalar(type, run.choose("relaxed", exact.bits.width), exact.poison)
    drifts = run.state(Drifts)
    if not (op.leeway.is_arithmetic and isinstance(exact, Float) and isinstance(anything, Float)):
        if not isinstance(exact, Float):
            return anything
        if op.leeway is Leeway.FUNCTION:
            if "reassoc" in op.relaxing:
                drifts.note_function(_number(anything), ~exact.is_nan)
            return anything
        flipped = where(run.either("rearranged zero") & exact.is_zero, exact.negated(), exact)
        is_fixed = all_of(is_round(value.number, value.format) for value in (*floats, exact))
        return where(is_fixed, flipped, anything)

    floats = drifts.restored(run, floats, run.state(_Expressions).fenced)
    result = near(run, op.leeway.op, floats, op.flags, op.relaxing, exact, anything)
    if "reassoc" in op.relaxing and (joins := drifts.may_join_function(floats)) is not FALSE:
        result = replace(result, number=ite(joins, anything.number, result.number), is_raw=False)
    return drifts.noted(result)
