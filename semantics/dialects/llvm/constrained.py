"""The constrained intrinsics that rounding modes lower to, with exceptions ignored."""

from collections.abc import Callable
from functools import partial

from semantics.dialects.llvm.floating import multiply_add
from semantics.errors import Unsupported
from semantics.execution.registry import elementwise
from semantics.execution.run import Run
from semantics.floats import arithmetic
from semantics.floats.arithmetic import NEAREST, computed, sort_of
from semantics.floats.formats import Rounding
from semantics.readings import Assumption, Switch
from semantics.terms import TRUE, fp
from semantics.values import Float, Int, Scalar

ROUNDING_PROMISE = Assumption(
    "rounding-promise",
    "The rounding argument of a constrained intrinsic promises the mode at run time, which is "
    "nearest-even. Any other promise is UB.",
)
_IGNORE = 0


def _constrained(name: str, compute: Callable[..., Float]) -> None:
    @elementwise(f"llvm.intr.experimental.constrained.{name}")
    def apply(
        run: Run, *operands: Scalar, fp_exception_behavior: int, rounding: Rounding = NEAREST
    ) -> Float:
        if fp_exception_behavior != _IGNORE:
            raise Unsupported("attribute", f"fpExceptionBehavior of {run.op.name}, but for ignore")
        if rounding is not NEAREST and not run.reading(Switch.CONSTRAINED_ROUNDING):
            run.assume(ROUNDING_PROMISE)
            run.undefined_if(TRUE, "the rounding mode at run time is not the promised one")
        return compute(run, *operands, rounding=rounding)


def _convert(run: Run, a: Float, rounding: Rounding) -> Float:
    return arithmetic.convert(run, a, run.result_format, rounding)


def _square_root(run: Run, a: Float, rounding: Rounding) -> Float:
    return computed(run, a.format, lambda mode: fp.sqrt(a.number, mode), rounding)


def _from_integer(run: Run, a: Int, rounding: Rounding, *, signed: bool) -> Float:
    sort = sort_of(run.result_format)
    return computed(
        run,
        run.result_format,
        lambda mode: fp.from_integer(a.bits, sort, mode, signed=signed),
        rounding,
    )


_constrained("fadd", arithmetic.add)
_constrained("fsub", arithmetic.subtract)
_constrained("fmul", arithmetic.multiply)
_constrained("fdiv", arithmetic.divide)
_constrained("fma", arithmetic.fma)
_constrained("fmuladd", multiply_add)
_constrained("fptrunc", _convert)
_constrained("fpext", _convert)
_constrained("sqrt", _square_root)
_constrained("sitofp", partial(_from_integer, signed=True))
_constrained("uitofp", partial(_from_integer, signed=False))
