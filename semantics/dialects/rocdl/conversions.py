"""Conversions between f32 and narrower floats that are packed into one register."""

from semantics.errors import Unsupported
from semantics.execution.registry import per_lane
from semantics.execution.run import Run
from semantics.floats import arithmetic
from semantics.floats.formats import FORMATS, FloatFormat, Rounding
from semantics.readings import Assumption, Switch
from semantics.terms import concat
from semantics.values import Float, Int, Shaped, Value, scalars_of

PACKED_CONVERSION = Assumption(
    "packed-conversion",
    "AMD's packed conversions treat each element apart, poison included, and do not saturate. An "
    "element that they leave undefined is one arbitrary value.",
)
FNUZ = Assumption("fnuz-fp8", "ROCDL's fp8 and bf8 are f8E4M3FNUZ and f8E5M2FNUZ, as on gfx942.")


def _converted(
    run: Run, value: Value, format: FloatFormat, rounding: Rounding = Rounding.NEAREST_EVEN
) -> Float:
    assert isinstance(value, Float)
    run.assume(PACKED_CONVERSION)
    with run.computing_on([value]):
        return arithmetic.convert(run, value, format, rounding).poisoned(value.poison)


def _undefined(run: Run, format: FloatFormat) -> Float:
    return Float.from_bits(run.choose("undef", format.width), format)


def _byte_format(run: Run) -> FloatFormat:
    is_ocp = run.reading(Switch.OCP_FP8)
    if not is_ocp:
        run.assume(FNUZ)
    if "bf8" in run.op.name:
        return FORMATS["f8E5M2" if is_ocp else "f8E5M2FNUZ"]
    return FORMATS["f8E4M3FN" if is_ocp else "f8E4M3FNUZ"]


@per_lane("rocdl.cvt.pkrtz")
def truncate_toward_zero(run: Run, a: Float, b: Float) -> Value:
    run.layout.shape_of(run.result_type)
    return Shaped(tuple(_converted(run, x, FORMATS["f16"], Rounding.TOWARD_ZERO) for x in (a, b)))


def _extended(run: Run, packed: list[Value], index: int) -> Value:
    """One element as f32 or, for a vector result, the two elements of one 16-bit word."""
    format = FORMATS["f32"]

    def element(place: int) -> Float:
        is_given = place < len(packed)
        return _converted(run, packed[place], format) if is_given else _undefined(run, format)

    if not run.layout.shape_of(run.result_type):
        return element(index)
    return Shaped((element(2 * index), element(2 * index + 1)))


@per_lane("amdgpu.ext_packed_fp8")
def extend(run: Run, source: Value, *, index: int) -> Value:
    run.layout.shape_of(run.op.operands[0].type)
    return _extended(run, list(scalars_of(source)), index)


def _bytes(run: Run, register: Int) -> list[Value]:
    format = _byte_format(run)
    fields = (register.bits.extract(low, 8) for low in range(0, 32, 8))
    return [Float.from_bits(bits, format, register.poison) for bits in fields]


@per_lane("rocdl.cvt.f32.fp8", "rocdl.cvt.f32.bf8")
def extend_byte(run: Run, register: Int, *, byte_sel: int) -> Value:
    if byte_sel not in range(4):
        raise Unsupported("attribute", f"byte {byte_sel} of {run.op.name}")
    return _extended(run, _bytes(run, register), byte_sel)


@per_lane("rocdl.cvt.pk.f32.fp8", "rocdl.cvt.pk.f32.bf8")
def extend_word(run: Run, register: Int, *, word_sel: bool) -> Value:
    return _extended(run, _bytes(run, register), word_sel)


@per_lane("amdgpu.packed_trunc_2xfp8")
def truncate(run: Run, *operands: Value, word_index: int) -> Value:
    """The operands are one or two floats, and perhaps the vector to put them in."""
    (count,), format = run.layout.shape_of(run.result_type), run.result_format
    *sources, last = operands
    if isinstance(last, Shaped):
        elements = list(last.elements)
    else:
        sources, elements = [*operands], [_undefined(run, format) for _ in range(count)]
    word = [_converted(run, source, format) for source in sources]
    word += [_undefined(run, format) for _ in range(2 - len(word))]
    elements[2 * word_index : 2 * word_index + 2] = word
    return Shaped(tuple(elements))


@per_lane("rocdl.cvt.pk.fp8.f32", "rocdl.cvt.pk.bf8.f32")
def truncate_into_word(run: Run, a: Float, b: Float, old: Int, *, word_sel: bool) -> Int:
    low, high = (_converted(run, x, _byte_format(run)) for x in (a, b))
    word, kept = concat(high.bits, low.bits), old.bits.extract(0 if word_sel else 16, 16)
    bits = concat(word, kept) if word_sel else concat(kept, word)
    return Int(bits, a.poison | b.poison | old.poison)
