"""C's libm, NVIDIA's libdevice and AMD's OCML. Each function means what some op does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from semantics.execution.run import Run
from semantics.floats.formats import FORMATS
from semantics.ir import Function
from semantics.ir.types import IntType, Type
from semantics.readings import Assumption
from semantics.terms import any_of, ite
from semantics.values import Int, Scalar, Value, as_scalar

MATH_LIBRARIES = Assumption(
    "math-libraries",
    "A call to a function of libm, libdevice or OCML, declared with its standard signature, means "
    "that function, passes on poison and leaves errno alone. A `fast` variant has the flag afn.",
)

_I32 = IntType(32)
_SAME_NAME = """acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 floor
    log log10 log1p log2 round rsqrt sin sinh sqrt tan tanh trunc""".split()  # noqa: SIM905
# C's name: the op, and its parameters as `f` for the float type and `i` for an int.
_IN_EVERY_LIBRARY = {
    **{name: (f"math.{name}", "f") for name in _SAME_NAME},
    "fabs": ("math.absf", "f"),
    "rint": ("math.roundeven", "f"),
    "nearbyint": ("math.roundeven", "f"),
    "exp10": ("llvm.intr.exp10", "f"),
    "atan2": ("math.atan2", "ff"),
    "copysign": ("math.copysign", "ff"),
    "pow": ("math.powf", "ff"),
    "fmod": ("arith.remf", "ff"),
    "fmax": ("arith.maxnumf", "ff"),
    "fmin": ("arith.minnumf", "ff"),
    "fma": ("math.fma", "fff"),
    "ldexp": ("llvm.intr.ldexp", "fi"),
}
_FAST_IN_LIBDEVICE = ("cos", "exp", "exp10", "log", "log10", "log2", "pow", "sin", "tan")
_FAST_IN_OCML = ("cos", "exp", "exp2", "exp10", "log", "log10", "log2", "rsqrt", "sin", "sqrt")
_PREDICATES = {
    "math.isnan": ("__nv_isnanf", "__nv_isnand"),
    "math.isinf": ("__nv_isinff", "__nv_isinfd"),
    "math.isfinite": ("__nv_finitef", "__nv_isfinited"),
}


@dataclass(frozen=True)
class MathFunction:
    op: str
    parameters: tuple[Type, ...]
    result: Type
    flags: frozenset[str] = frozenset()

    def apply(self, run: Run, arguments: Sequence[Value], fastmath: frozenset[str]) -> Scalar:
        run.assume(MATH_LIBRARIES)
        semantics, flags = run.settings.registry.ops[self.op], fastmath | self.flags
        keywords = {"fastmath": flags} if "fastmath" in semantics.flags else {}
        with run.computing_on(arguments):
            result = as_scalar(semantics.apply(run, *arguments, **keywords))
        if self.op in _PREDICATES:  # the manuals promise only "nonzero" for true
            assert isinstance(result, Int)
            chosen = run.choose("nonzero", _I32.width)
            result = Int(ite(result.is_true, ite(chosen.ne(0), chosen, 1), 0), result.poison)
        return result.poisoned(any_of(argument.has_poison() for argument in arguments))


def math_function(declaration: Function) -> MathFunction | None:
    found = _functions().get(declaration.name)
    signature = declaration.argument_types, declaration.result_types
    return found if found and signature == (found.parameters, (found.result,)) else None


@cache
def _functions() -> dict[str, MathFunction]:
    return dict((*_libm(), *_libdevice(), *_ocml()))


def _on(format: str, op: str, parameters: str, *flags: str) -> MathFunction:
    types = tuple(FORMATS[format] if kind == "f" else _I32 for kind in parameters)
    return MathFunction(op, types, FORMATS[format], frozenset(flags))


def _with_c_suffixes(name: str, op: str, parameters: str) -> list[tuple[str, MathFunction]]:
    return [(f"{name}f", _on("f32", op, parameters)), (name, _on("f64", op, parameters))]


def _libm() -> Iterator[tuple[str, MathFunction]]:
    for name, meaning in {**_IN_EVERY_LIBRARY, "roundeven": ("math.roundeven", "f")}.items():
        yield from _with_c_suffixes(name, *meaning)


def _libdevice() -> Iterator[tuple[str, MathFunction]]:
    for name, meaning in {**_IN_EVERY_LIBRARY, "powi": ("math.fpowi", "fi")}.items():
        yield from _with_c_suffixes(f"__nv_{name}", *meaning)
    for name in _FAST_IN_LIBDEVICE:
        yield f"__nv_fast_{name}f", _on("f32", *_IN_EVERY_LIBRARY[name], "afn")
    yield "__nv_fast_fdividef", _on("f32", "arith.divf", "ff", "afn")
    yield "__nv_abs", MathFunction("math.absi", (_I32,), _I32)
    for op, names in _PREDICATES.items():
        for name, format in zip(names, ("f32", "f64"), strict=True):
            yield name, MathFunction(op, (FORMATS[format],), _I32)


def _ocml() -> Iterator[tuple[str, MathFunction]]:
    for format in "f16", "f32", "f64":
        for name, meaning in {**_IN_EVERY_LIBRARY, "pown": ("math.fpowi", "fi")}.items():
            yield f"__ocml_{name}_{format}", _on(format, *meaning)
        for name in _FAST_IN_OCML:
            yield f"__ocml_native_{name}_{format}", _on(format, *_IN_EVERY_LIBRARY[name], "afn")
        for op in _PREDICATES:
            name = op.removeprefix("math.")
            yield f"__ocml_{name}_{format}", MathFunction(op, (FORMATS[format],), _I32)
