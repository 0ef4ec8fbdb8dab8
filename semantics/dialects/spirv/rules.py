"""What SPIR-V makes of an op whose operands break its rules."""

from typing import TypeVar

from semantics.execution.run import Run
from semantics.execution.settings import Polarity
from semantics.readings import Assumption, Switch
from semantics.terms import FALSE, Term, any_of
from semantics.values import Scalar, Value

V = TypeVar("V", bound=Value)

KHRONOS = Assumption(
    "spirv-ub",
    "As Khronos has it, SPIR-V's integer division by zero or with overflow, a broken no-wrap "
    "decoration and an out-of-range conversion to integer are UB.",
)
UNDEFINED_RESULT = Assumption(
    "spirv-undefined",
    "A result that SPIR-V leaves undefined is poison. As an index or a divisor, it may be the "
    "value that is UB.",
)
PRECISION = Assumption(
    "spirv-precision",
    "SPIR-V's float arithmetic is that of IEEE 754, op by op. Vulkan and OpenCL tolerate more.",
)


def undefined_where(run: Run, condition: Term, result: V) -> V:
    run.assume(UNDEFINED_RESULT, condition)
    if run.polarity is Polarity.OVER:  # it is really some value, which may break a later op's rule
        run.poison_may_be_undef |= condition & run.guard
    return result.poisoned(condition)


def gives_poison(run: Run) -> bool:
    """Whether a broken rule of arithmetic gives poison. Otherwise it is UB."""
    if run.reading(Switch.SPIRV_POISON):
        return True
    run.assume(KHRONOS)
    return False


def unless_broken(run: Run, broken: Term, why: str, result: V, *operands: Scalar) -> V:
    """The result of an op with such a rule. A poison operand breaks none, and is passed on."""
    if broken is FALSE or gives_poison(run):
        return result.poisoned(broken)
    run.undefined_unless_poison(broken, any_of(operand.poison for operand in operands), why)
    return result
