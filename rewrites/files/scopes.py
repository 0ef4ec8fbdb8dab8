"""Which of a chunk's directives speak of which pair or function."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Generic, TypeVar

from rewrites.files.directives import Directive, find_directives
from rewrites.mlir.outline import Span
from rewrites.text import Chunk

Owner = TypeVar("Owner", bound=Hashable)

_ONLY_COMMENT_LINES = re.compile(r"(?:[ \t]*//[^\n]*\n)*+[ \t]*")


class Scopes(Generic[Owner]):
    """A directive belongs to the function that encloses or follows it.

    Those above the first function speak for the whole chunk, with two exceptions that stay with
    the first function: a WAIVE, and comments that touch it when another owner has directives too.
    """

    def __init__(
        self,
        chunk: Chunk,
        functions: Sequence[tuple[Span, Owner]],
        bystanders: Iterable[Span] = (),
    ) -> None:
        """`bystanders` are functions without a result. Their WAIVE must excuse no other."""
        self.shared: list[Directive] = []
        self.own: dict[Owner, list[Directive]] = defaultdict(list)
        if not functions:
            return
        functions = sorted(functions, key=lambda function: function[0])
        (first_start, _), first = functions[0]
        # A comment after the closing brace, on its line, is still that function's.
        ends = [_end_of_line(chunk, end) for (_, end), _ in functions]
        idle_ends = {_end_of_line(chunk, end) for _, end in bystanders} - set(ends)
        all_ends = sorted([*ends, *idle_ends, len(chunk.text) + 1])
        header = []
        for directive in find_directives(chunk):
            is_idle = all_ends[bisect_left(all_ends, directive.offset)] in idle_ends
            if is_idle and directive.keyword == "WAIVE":
                continue
            if directive.offset < first_start and directive.keyword != "WAIVE":
                header.append(directive)
            else:
                index = min(bisect_left(ends, directive.offset), len(ends) - 1)
                self.own[functions[index][1]].append(directive)
        is_per_owner = any(
            owner != first and any(directive.keyword != "WAIVE" for directive in directives)
            for owner, directives in self.own.items()
        )
        for directive in header:
            touches = _ONLY_COMMENT_LINES.fullmatch(chunk.text, directive.offset, first_start)
            (self.own[first] if is_per_owner and touches else self.shared).append(directive)
        self.own[first].sort(key=lambda directive: directive.offset)

    def layers(self, owner: Owner) -> tuple[list[Directive], list[Directive]]:
        return self.shared, self.own[owner]


def _end_of_line(chunk: Chunk, offset: int) -> int:
    end = chunk.text.find("\n", offset)
    return end if end >= 0 else len(chunk.text)
