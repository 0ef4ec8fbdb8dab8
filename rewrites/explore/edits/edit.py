"""What an edit is, and what the kinds of edit share."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from rewrites.explore.draft import Draft, Node
from semantics.execution.registry import OpSemantics

# Changes a draft and says what it did, in words that follow "with". It may raise Inapplicable.
Edit: TypeAlias = Callable[[Draft], str]
# The alternatives at one place of a function, the most promising first.
Site: TypeAlias = Sequence[Edit]


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """What edits may draw on."""

    ops: Mapping[str, OpSemantics]
    keywords: Callable[[str], Sequence[str]]  # the cases of an enum, given its text around `{}`
    unknown: Callable[[tuple[str, ...]], Collection[str]]  # the ops that mlir-opt does not verify


def alone_and_together(ops: Iterable[Node]) -> Iterator[list[Node]]:
    """Each op, then each set of namesakes: many patterns fire only if their ops agree."""
    namesakes: dict[str, list[Node]] = {}
    for op in ops:
        namesakes.setdefault(op.name, []).append(op)
        yield [op]
    yield from (group for group in namesakes.values() if len(group) > 1)


def ids_of(ops: Iterable[Node]) -> tuple[str, ...]:
    return tuple(op.id for op in ops)


def ops_in_words(draft: Draft, ops: Sequence[Node]) -> str:
    return draft.op_in_words(ops[0]) if len(ops) == 1 else f"every {ops[0].name.partition('.')[2]}"


def values_in_words(draft: Draft, values: Sequence[str]) -> str:
    names = list(dict.fromkeys(map(draft.value_in_words, values)))
    return " and ".join(names) if len(names) < 3 else f"{names[0]} and the values tied to it"
