"""What has changed around the functions of a module, where no function's verdict speaks for it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rewrites.claim import Unchecked
from rewrites.mlir.attributes import entries
from rewrites.mlir.module import Definition, Module, Scope, canonical
from rewrites.mlir.syntax import RawOp

_HOLDS_KERNELS = "gpu.container_module"  # only the verifier reads it


class _Part(NamedTuple):
    op: RawOp
    scope: Scope  # of named modules only, since the others' numbers shift
    text: str
    what: str
    symbol: Definition | None = None
    is_code: bool = False


def changes_around(before: Module, after: Module, *, with_code: bool = True) -> Iterator[Unchecked]:
    """Globals that no function uses, attributes of modules, and code outside functions."""
    old, new = list(_parts(before)), list(_parts(after))
    kept = Counter((part.scope, part.text) for part in new)
    changed = []
    for part in old:
        kept[part.scope, part.text] -= 1
        changed += [part] * (kept[part.scope, part.text] < 0)
    used = {each for one in before.definitions for each in one.references} if changed else set()
    names = {part.what for part in new}
    for part in changed:
        if part.symbol in used or (part.is_code and not with_code):
            continue
        # Nothing could see that symbol, and a module that was lowered has lost only its kind.
        is_bare = not (part.symbol or part.is_code or part.op.attributes)
        if part.what not in names and (is_bare or (part.symbol and part.symbol.is_private)):
            continue
        yield Unchecked(before.place_of(part.op), part.what)
    had_code = {part.scope for part in old if part.is_code}
    for part in new:
        if part.is_code and part.scope not in had_code:
            yield Unchecked(before.place_of(before.top), part.what)


def not_compared(
    after: Module, sources: Iterable[Definition], targets: Iterable[Definition]
) -> list[Definition]:
    """The functions that are neither a target, nor reached by one, nor a source left as it was."""
    compared = {(each.scope, each.name) for one in targets for each in (one, *one.references)}
    rest = [each for each in after.definitions if (each.scope, each.name) not in compared]
    as_before = {each.generic for each in sources} if rest else set()
    return [each for each in rest if each.generic not in as_before and not _is_stub(each)]


def _is_stub(function: Definition) -> bool:
    """For OpenCL, `convert-gpu-to-spirv` leaves an empty function beside the converted kernel."""
    is_converted = any(e.op.name == "spirv.func" for e in function.module.by_name[function.name])
    body = [(op.name, op.operands) for op in function.op.children()]
    return is_converted and body == [("func.return", [])]


def _parts(module: Module) -> Iterator[_Part]:
    symbols = {each.op.start: each for each in (*module.symbols.values(), *module.globals.values())}
    functions = {each.op.start for each in module.symbols.values()}
    holders = {op.start for each in module.symbols.values() for op in each.enclosing}
    pending: list[tuple[RawOp, Scope]] = [(module.top, ())]
    for holder, scope in pending:
        stated = {**entries(holder.properties), **entries(holder.attributes)}
        text = str({name: value for name, value in stated.items() if name != _HOLDS_KERNELS})
        yield _Part(holder, scope, text, f"a change to the attributes of {holder.name}")
        code = []
        for op in (op for op in holder.children() if op.start not in functions):
            symbol = symbols.get(op.start)
            if op.start in holders or op.name.endswith(".module"):
                pending.append((op, (*scope, symbol.name) if symbol else scope))
            elif symbol:
                what = f"a change to @{symbol.name}, which no function uses"
                yield _Part(op, scope, symbol.generic, what, symbol)
            else:
                code.append(op)
        if code:
            text = canonical("\n".join(module.generic[op.start : op.end] for op in code))
            what = f"a change to ops outside any function, such as {code[0].name}"
            yield _Part(code[0], scope, text, what, is_code=True)
