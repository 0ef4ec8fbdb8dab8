"""What a C++ pattern can test of the constants that it has matched."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations, permutations, product
from typing import NamedTuple

from proofs.repair.formulas import Predicate
from proofs.repair.operands import Operand, converted, derived, filled, plain
from rewrites.expressions.syntax import call
from rewrites.expressions.types import is_float, width_of
from semantics.floats.formats import FloatFormat
from semantics.ir import Variable

MOST_COMBINED = 4  # constants of one type; with more, the predicates are too many to evaluate


class _Form(NamedTuple):
    expression: str
    words: str  # `[is|is not]` has the wording of the test and of its opposite
    cpp: str
    cost: float = 1


_SIGNED, _UNSIGNED = " (signed)", " (unsigned)"
_IS, _OVERFLOWS = "{a} [is|is not] ", " [overflows|does not overflow]"

_OF_AN_INTEGER = (
    _Form("%a == 0", _IS + "0", "{a}.isZero()", 0.9),
    _Form("%a == 1", _IS + "1", "{a}.isOne()"),
    _Form("%a == -1", _IS + "-1 (all ones)", "{a}.isAllOnes()"),
    _Form("slt(%a, 0)", _IS + "negative", "{a}.isNegative()", 0.9),
    _Form("sgt(%a, 0)", _IS + "positive", "{a}.isStrictlyPositive()"),
    _Form("is_power_of_2(%a)", _IS + "a power of two", "{a}.isPowerOf2()"),
    _Form("ule(%a, width(%a) - 1)", _IS + "less than the bit width", "{a}.ult(width)"),
    _Form("%a == width(%a) - 1", _IS + "the bit width minus 1", "{a} == width - 1", 1.2),
    _Form("%a == width(%a)", _IS + "the bit width", "{a} == width", 1.2),
    _Form("%a == smin(%a)", _IS + "the smallest signed value", "{a}.isMinSignedValue()"),
    _Form("%a == smax(%a)", _IS + "the largest signed value", "{a}.isMaxSignedValue()"),
    _Form("%a & 1 == 1", "{a} is [odd|even]", "{a}[0]", 1.1),
    _Form("is_mask(%a)", _IS + "a mask of low bits", "{a}.isMask()", 1.1),
)
_OF_A_PLAIN_INTEGER = (
    _Form(
        "is_negated_power_of_2(%a)", _IS + "minus a power of two", "{a}.isNegatedPowerOf2()", 1.2
    ),
    _Form("is_shifted_mask(%a)", _IS + "one run of set bits", "{a}.isShiftedMask()", 1.4),
)
_EQUAL = _Form("%a == %b", "{a} [equals|differs from] {b}", "{a} == {b}")
_DISJOINT = _Form("intersects(%a, %b)", "{a} and {b} share [a|no] set bit", "{a}.intersects({b})")
_SUBSET = _Form(
    "is_subset(%a, %b)",
    "[every|not every] set bit of {a} is set in {b}",
    "{a}.isSubsetOf({b})",
    1.1,
)
_ORDERS = (
    _Form("ult(%a, %b)", "{a} [<|>=] {b}" + _UNSIGNED, "{a}.ult({b})"),
    _Form("slt(%a, %b)", "{a} [<|>=] {b}" + _SIGNED, "{a}.slt({b})"),
)
_AGAINST_NUMBERS = (
    *(_EQUAL, *_ORDERS),
    _Form("ugt(%a, %b)", "{a} [>|<=] {b}" + _UNSIGNED, "{a}.ugt({b})"),
    _Form("sgt(%a, %b)", "{a} [>|<=] {b}" + _SIGNED, "{a}.sgt({b})"),
)
_FITS = (
    _Form(
        "fits_unsigned(%a, %b)", "{a} [fits|does not fit] in {b} unsigned bits", "{a}.isIntN({b})"
    ),
    _Form(
        "fits_signed(%a, %b)", "{a} [fits|does not fit] in {b} signed bits", "{a}.isSignedIntN({b})"
    ),
)


def _overflow(name: str, operator: str) -> _Form:
    words = f"{{a}} {operator} {{b}}{_OVERFLOWS}{_SIGNED if name[0] == 's' else _UNSIGNED}"
    return _Form(
        f"{name}_overflows(%a, %b)", words, f"({{a}}.{name}_ov({{b}}, overflow), overflow)"
    )


_SYMMETRIC = (
    *(_EQUAL, _DISJOINT),
    *(_overflow("sadd", "+"), _overflow("uadd", "+")),
    *(_overflow("smul", "*"), _overflow("umul", "*")),
)
_DIVIDES = "{a} [divides|does not divide] {b}"
_ORDERED = (
    *(*_ORDERS, _SUBSET),
    *(_overflow("ssub", "-"), _overflow("sshl", "<<"), _overflow("ushl", "<<")),
    _Form("udivides(%a, %b)", _DIVIDES + _UNSIGNED, "!{a}.isZero() && {b}.urem({a}).isZero()"),
    _Form("sdivides(%a, %b)", _DIVIDES + _SIGNED, "!{a}.isZero() && {b}.srem({a}).isZero()"),
)

_OF_A_FLOAT = (
    _Form("is_nan(%a)", _IS + "NaN", "{a}.isNaN()"),
    _Form("is_infinite(%a)", _IS + "infinite", "{a}.isInfinity()"),
    _Form("is_finite(%a)", _IS + "finite", "{a}.isFinite()"),
    _Form("is_normal(%a)", _IS + "a normal number", "{a}.isNormal()", 1.1),
    _Form("%a == 0.0", _IS + "zero, of either sign", "{a}.isZero()"),
    _Form("is_negative_zero(%a)", _IS + "-0.0", "{a}.isNegZero()"),
    _Form("is_positive_zero(%a)", _IS + "+0.0", "{a}.isPosZero()"),
    _Form("%a > 0.0", _IS + "greater than zero", "{a} > zero"),
    _Form("%a < 0.0", _IS + "less than zero", "{a} < zero"),
    _Form("%a >= 1.0", _IS + "at least 1.0", "{a} >= one", 1.2),
    _Form("%a <= 1.0", _IS + "at most 1.0", "{a} <= one", 1.2),
    *(
        _Form(f"%a == {number}", f"{_IS}{number}", f"{{a}}.isExactlyValue({number})", 1.1)
        for number in (1.0, -1.0, 2.0, 0.5)
    ),
    _Form("is_whole(%a)", _IS + "a whole number", "{a}.isInteger()", 1.2),
    _Form(
        "has_exact_reciprocal(%a)",
        _IS + "a power of two, of either sign, whose reciprocal is exact",
        "{a}.getExactInverse(nullptr)",
        0.9,
    ),
)
# Not of a computed float, since the sign of a NaN that an op gives is not fixed.
_SIGN_BIT = _Form("is_negative(%a)", "the sign bit of {a} is [set|clear]", "{a}.isNegative()")
_OF_TWO_FLOATS = (
    _Form("%a < %b", _IS + "less than {b}", "{a} < {b}"),
    _Form("%a <= %b", _IS + "at most {b}", "{a} <= {b}"),
    _EQUAL,
    _Form(
        "bits(%a) == bits(%b)",
        "{a} and {b} have [the same|different] bits",
        "{a}.bitwiseIsEqual({b})",
        1.1,
    ),
)
_CONVERTS_EXACTLY = _Form(
    "fpcast(fpcast(%a, %b), %a) == %a",
    _IS + "a value of the type of {b}",
    "{a}.convert(semantics, rounding, &losesInfo) == APFloat::opOK",
)


def predicates_on(
    constants: Sequence[Variable], others: Sequence[Variable], numbers: Collection[int]
) -> list[Predicate]:
    """`others` are the remaining arguments, and `numbers` the literals and widths in the pair."""
    given = plain(constants)
    found: list[Predicate] = []
    for type in dict.fromkeys(operand.type for operand in given):
        own = [operand for operand in given if operand.type == type]
        narrower = [operand for operand in given if width_of(operand.type) < width_of(type)]
        basic = own + [cast for n in narrower for cast in converted(n, type, own[0].expression)]
        smaller = {
            o.type: o for o in plain([*constants, *others]) if width_of(o.type) < width_of(type)
        }
        if isinstance(type, FloatFormat):
            found += _on_floats(basic, [each for each in smaller.values() if is_float(each.type)])
        else:
            found += _on_integers(basic, smaller.values(), numbers)
    return found


def _on_integers(
    basic: Sequence[Operand], narrower: Iterable[Operand], numbers: Collection[int]
) -> Iterator[Predicate]:
    type = basic[0].type
    if width_of(type) == 1:
        yield from _each(_OF_AN_INTEGER[:1], product(basic))
        yield from _each([_EQUAL], combinations(basic, 2))
        return
    computed = list(derived(basic[:MOST_COMBINED]))
    yield from _each(_OF_AN_INTEGER, product([*basic, *computed]))
    yield from _each(_OF_A_PLAIN_INTEGER, product(basic))
    yield from _each(_SYMMETRIC, combinations(basic, 2))
    yield from _each(_ORDERED, permutations(basic, 2))
    # A width that is named by its argument stays right in every instance of a family.
    widths = [
        Operand(call("width", each.expression), f"{each.cpp}Width", type, 0.2)
        for each in narrower
        if width_of(each.type) > 1
    ]
    literals = [Operand(n, str(n), type, 0.6) for n in numbers if abs(n) < 1 << width_of(type) - 1]
    yield from _each(_AGAINST_NUMBERS, product(basic, widths + literals))
    sizes = [each for each in literals if each.expression in range(2, width_of(type))]
    yield from _each(_FITS, product(basic, widths + sizes))
    if len(basic) < MOST_COMBINED:
        mixed = list(product(basic, computed))
        yield from _each([_EQUAL, _DISJOINT, _SUBSET, *_ORDERS], mixed)
        yield from _each([_SUBSET, *_ORDERS], (reversed(pair) for pair in mixed))


def _on_floats(basic: Sequence[Operand], narrower: Sequence[Operand]) -> Iterator[Predicate]:
    yield from _each(_OF_A_FLOAT, product([*basic, *derived(basic[:MOST_COMBINED])]))
    yield from _each([_SIGN_BIT], product(each for each in basic if not each.cost))
    yield from _each(_OF_TWO_FLOATS, permutations(basic, 2))
    yield from _each([_CONVERTS_EXACTLY], product(basic, narrower))


def _each(forms: Sequence[_Form], choices: Iterable[Iterable[Operand]]) -> Iterator[Predicate]:
    for operands in map(tuple, choices):
        words = dict(zip("ab", (operand.words for operand in operands), strict=False))
        code = dict(zip("ab", (operand.receiver for operand in operands), strict=False))
        for form in forms:
            cost = form.cost + sum(operand.cost for operand in operands)
            yes, no = (wording.format(**words) for wording in both_wordings(form.words))
            cpp = form.cpp.format(**code)
            yield Predicate(filled(form.expression, operands), yes, no, cpp, _negated(cpp), cost)


def both_wordings(words: str) -> tuple[str, str]:
    before, _, rest = words.partition("[")
    choices, _, after = rest.partition("]")
    yes, _, no = choices.partition("|")
    return before + yes + after, before + no + after


def _negated(cpp: str) -> str:
    if " == " in cpp:
        return cpp.replace(" == ", " != ")
    is_operation = any(operator in cpp for operator in (" && ", " < ", " > ", " <= ", " >= "))
    return f"!({cpp})" if is_operation else f"!{cpp}"
