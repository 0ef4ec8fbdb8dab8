"""A function's float modes, and the readings it picks where AMD's sources leave a gap."""

from dataclasses import dataclass

from semantics.errors import Unsupported
from semantics.execution.registry import reads_function_attributes
from semantics.execution.run import Run
from semantics.readings import Assumption

IEEE_MODE = "gcn.ieee"
READINGS = "gcn.assume"
DENORMAL_MODES = {"f32": "gcn.denormals", "f16": "gcn.denormals_f16"}
reads_function_attributes(IEEE_MODE, READINGS, *DENORMAL_MODES.values())

Gap = tuple[Assumption, ...]  # rival readings; the first is the default

OMOD_ALWAYS = Assumption(
    "omod-always", "omod applies in every mode, as AMD's emulator has it for gfx1250."
)
OMOD_GATED = Assumption(
    "omod-gated",
    "omod is ignored in IEEE mode or when f32 results keep subnormals, as on MI200 and MI300.",
)
ROUND_FIRST = Assumption("round-first", "omod scales a result that is already rounded.")
SCALE_FIRST = Assumption("scale-first", "omod scales the result before it is rounded.")
SIGNED_UNDERFLOW = Assumption(
    "signed-underflow", "When omod halves a normal number to zero, the sign stays."
)
POSITIVE_UNDERFLOW = Assumption(
    "positive-underflow", "When omod halves a normal number to zero, the result is +0."
)
FLUSH_LATE = Assumption("flush-late", "A result is flushed if it is subnormal once rounded.")
FLUSH_EARLY = Assumption("flush-early", "A result is flushed if it is subnormal before rounding.")


def _denormal_gap(unit: str, what: str) -> Gap:
    return (
        Assumption(f"{unit}-f32", f"{what} flushes subnormals as the f32 mode says."),
        Assumption(f"{unit}-f16", f"{what} flushes subnormals as the f16 and f64 mode says."),
        Assumption(f"{unit}-keep", f"{what} keeps subnormals in every mode."),
    )


OMOD_ENABLING: Gap = OMOD_ALWAYS, OMOD_GATED
OMOD_ORDER: Gap = ROUND_FIRST, SCALE_FIRST
OMOD_UNDERFLOW: Gap = SIGNED_UNDERFLOW, POSITIVE_UNDERFLOW
FLUSH_TIME: Gap = FLUSH_LATE, FLUSH_EARLY
TRANS_DENORMALS = _denormal_gap("trans", "A bf16 transcendental")
MIX_DENORMALS = _denormal_gap("mix", "On bf16 values, a mixed-precision fma")
CVT_DENORMALS = _denormal_gap("cvt", "v_cvt_pk_bf16_f32")
GAPS = (
    *(OMOD_ENABLING, OMOD_ORDER, OMOD_UNDERFLOW, FLUSH_TIME),
    *(TRANS_DENORMALS, MIX_DENORMALS, CVT_DENORMALS),
)


@dataclass(frozen=True)
class Flushing:
    outputs: bool = False
    inputs: bool = False


def _invalid(run: Run, attribute: str, problem: str) -> Unsupported:
    return Unsupported("attribute", f"{attribute} {problem}", run.function.location)


def _picked(run: Run, gap: Gap) -> Assumption:
    named = run.function.attributes.get(READINGS, ())
    known = [reading.name for each in GAPS for reading in each]
    if not isinstance(named, tuple) or any(name not in known for name in named):
        raise _invalid(run, READINGS, f"that is not a list drawn from {', '.join(known)}")
    picked = [reading for reading in gap if reading.name in named] or [gap[0]]
    if len(picked) > 1:
        raise _invalid(run, READINGS, f"with both {picked[0].name} and {picked[1].name}")
    return picked[0]


def reading_of(run: Run, gap: Gap) -> Assumption:
    """The reading that the running function picks. The verdict then rests on it."""
    reading = _picked(run, gap)
    run.assume(reading)
    return reading


def is_in_ieee_mode(run: Run) -> bool:
    stated = run.function.attributes.get(IEEE_MODE, True)
    if not isinstance(stated, bool):
        raise _invalid(run, IEEE_MODE, "that is neither true nor false")
    return stated


def denormal_mode(run: Run, mode: str) -> Flushing:
    """Spelled as in LLVM: one word for both directions, or `output,input`."""
    attribute = DENORMAL_MODES[mode]
    words = [
        word.strip() for word in str(run.function.attributes.get(attribute, "ieee")).split(",")
    ]
    if len(words) > 2 or not set(words) <= {"ieee", "preserve-sign"}:
        raise _invalid(run, attribute, 'that is not "ieee", "preserve-sign" or a pair of them')
    return Flushing(outputs=words[0] != "ieee", inputs=words[-1] != "ieee")


def flushing_of(run: Run, unit: Gap) -> Flushing:
    """What a kind of instruction does with subnormals, by the mode that it is read to follow."""
    mode = reading_of(run, unit).name.partition("-")[2]
    return denormal_mode(run, mode) if mode in DENORMAL_MODES else Flushing()


def require_valid(run: Run) -> None:
    """Refuse a mistaken attribute even where no op would read it."""
    is_in_ieee_mode(run)
    for mode in DENORMAL_MODES:
        denormal_mode(run, mode)
    for gap in GAPS:
        _picked(run, gap)
