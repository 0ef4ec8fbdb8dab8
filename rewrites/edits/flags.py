"""Dropping a flag from an op, or adding one, in the op's own syntax."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from rewrites.edits.draft import Draft
from rewrites.edits.places import Splice, head_of
from rewrites.mlir.lexing import token_pattern
from rewrites.mlir.module import Definition
from rewrites.mlir.syntax import RawOp
from semantics.errors import Unsupported
from semantics.execution.registry import Registry
from semantics.ir import Op, walk
from semantics.ir.flags import flags_of

_FAST_MATH = ("nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc")


@dataclass(frozen=True)
class _Clause:
    """Flags that are written together."""

    flags: tuple[str, ...]
    written: str  # a pattern; its group, if any, holds the list of flags
    spelling: str  # with {} for the list
    is_fast_math: bool = False


def _listed(keyword: str) -> str:
    return rf"(?:\s+|(?<=\.)){keyword}\s*<([\w\s,|]*)>"


_CLAUSES = (
    _Clause(("nsw", "nuw"), _listed("overflow"), " overflow<{}>"),
    _Clause(_FAST_MATH, _listed("fastmath"), " fastmath<{}>", is_fast_math=True),
    *(_Clause((flag,), rf"\s+{flag}\b", " {}") for flag in ("exact", "nneg", "disjoint")),
    _Clause(
        ("no_signed_wrap", "no_unsigned_wrap"), r"\s*\{((?:[\s,]*no_\w+_wrap)+)\s*\}", " {{{}}}"
    ),
)


@dataclass(frozen=True)
class FlagList:
    """One clause of one op, whether or not it is written there now."""

    op: str  # for people: "arith.addi (%r)"
    present: tuple[str, ...]
    clause: _Clause
    span: tuple[int, int]
    is_attribute: bool  # as in `{fastmathFlags = #llvm.fastmath<nnan>}`, which must keep a value

    @property
    def absent(self) -> list[str]:
        return [flag for flag in self.clause.flags if flag not in self.present]

    def toggled(self, changed: Collection[str]) -> Splice:
        kept = [flag for flag in self.clause.flags if (flag in self.present) != (flag in changed)]
        if self.is_attribute:
            return Splice(*self.span, self.clause.spelling.format(",".join(kept) or "none").strip())
        return Splice(*self.span, self.clause.spelling.format(", ".join(kept)) if kept else "")


def flag_lists(draft: Draft, registry: Registry, *, of_source: bool) -> Iterator[FlagList]:
    """A function that both sides call is left alone, and so are flags that a FORALL varies."""
    side, other = draft.sides if of_source else reversed(draft.sides)
    varied = [axis.token for axis in draft.axes if axis.is_keyword]
    for function in (each for each in side.with_callees if each not in other.with_callees):
        for raw, op in zip(function.op.descendants(), walk(function.function.body), strict=True):
            semantics = registry.ops.get(op.name)
            for clause in _CLAUSES if semantics and op.results else ():
                keyword = "fastmath" if clause.is_fast_math else clause.flags[0]
                found = (
                    semantics and keyword in semantics.flags and _find(clause, op, raw, function)
                )
                if found and not (varied and token_pattern(varied).search(draft.code, *found.span)):
                    yield found


def _find(clause: _Clause, op: Op, raw: RawOp, function: Definition) -> FlagList | None:
    outline = function.module.outline
    start, end = head_of(raw, outline)
    present, name = _present(clause, op), f"{op.name} ({op.results[0].name})"
    if written := re.compile(clause.written).search(outline.code, start, end):
        is_attribute = outline.code[written.start() - 1 : written.start() + 1] in (".o", ".f")
        return FlagList(name, present, clause, written.span(), is_attribute)
    if present:  # by an alias, say
        return None
    head = outline.code[start:end]
    is_before_operands = op.name.startswith("llvm.") and len(clause.flags) == 1
    place = start + len(op.name if is_before_operands else head.partition("{")[0].rstrip())
    return FlagList(name, (), clause, (place, place), is_attribute=False)


def _present(clause: _Clause, op: Op) -> tuple[str, ...]:
    try:
        given = flags_of(op)
    except Unsupported:
        return ()
    fast_math = given.get("fastmath")
    names = fast_math if clause.is_fast_math and isinstance(fast_math, frozenset) else given
    return tuple(flag for flag in clause.flags if flag in names)
