"""A function before and after passes, as one file that `check` reads."""

from collections.abc import Sequence

from rewrites.files.pairs import in_module, renamed
from rewrites.mlir import bundled
from rewrites.mlir.module import Definition
from rewrites.mlir.ops import CALL_OF
from rewrites.mlir.wide_floats import with_exact_floats
from rewrites.text import InputError
from semantics.ir import Function
from semantics.ir.types import Type

_LOWERED = "lowered"


def standalone(source: Definition, target: Definition) -> str:
    """Each side has a module to itself, because their callees share names."""
    old, new = source.function, target.function
    if (old.argument_types, old.result_types) == (new.argument_types, new.result_types):
        after = _functions(target, "tgt")
    elif new.kind in CALL_OF:
        after = f"{_wrapper(old, new)}\n{_functions(target, _LOWERED)}"
    else:
        return ""
    before = in_module("before", _functions(source, "src"), source)
    text = f"{before}\n{in_module('after', after, target)}\n"
    text = with_exact_floats(text)
    try:
        return bundled.custom_form(text)
    except InputError:
        return text


def _functions(entry: Definition, name: str) -> str:
    symbols = (*entry.used_globals, *entry.with_callees)
    return renamed("\n".join(each.generic for each in symbols), {entry.name: name})


def _wrapper(source: Function, target: Function) -> str:
    """@tgt has the source's signature, and converts on the way to and from the real target."""
    lines: list[str] = []
    names = [f"%arg{index}" for index in range(len(source.argument_types))]
    parameters = _join([f"{n}: {t}" for n, t in zip(names, source.argument_types, strict=True)])
    arguments = _convert(names, source.argument_types, target.argument_types, lines)
    results = [f"%result{index}" for index in range(len(target.result_types))]
    lines.append(
        f"{_join(results)}{' = ' if results else ''}{CALL_OF[target.kind]} @{_LOWERED}"
        f"({_join(arguments)}) : ({_join(target.argument_types)}) -> ({_join(target.result_types)})"
    )
    returned = _convert(results, target.result_types, source.result_types, lines)
    lines.append(
        f"return {_join(returned)} : {_join(source.result_types)}" if returned else "return"
    )
    body = "".join(f"  {line}\n" for line in lines)
    return f"func.func @tgt({parameters}) -> ({_join(source.result_types)}) {{\n{body}}}"


def _convert(
    values: list[str], old: Sequence[Type], new: Sequence[Type], lines: list[str]
) -> list[str]:
    """Add the casts to `lines`: one for each value, or one for all if their number changes."""
    if len(old) == len(new) > 1:
        each = zip(values, old, new, strict=True)
        return [_convert([value], [a], [b], lines)[0] for value, a, b in each]
    if old == new or not new:
        return values[: len(new)]
    results = [f"%cast{len(lines)}_{index}" for index in range(len(new))]
    lines.append(
        f'{_join(results)} = "builtin.unrealized_conversion_cast"({_join(values)})'
        f" : ({_join(old)}) -> ({_join(new)})"
    )
    return results


def _join(items: Sequence[object]) -> str:
    return ", ".join(map(str, items))
