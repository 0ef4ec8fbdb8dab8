"""Every well-typed function body that the listed ops can stand for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count, islice, product

from rewrites.mlir.lexing import split_commas
from rewrites.mlir.outline import expand_results
from rewrites.mlir.parsers import Parser
from rewrites.review.filecheck.patterns import TooLoose
from rewrites.review.reconstruct.endings import Suffix, fillings
from rewrites.review.reconstruct.fitting import Types, fits
from rewrites.review.reconstruct.operands import NumberedLine
from rewrites.review.reconstruct.statements import OPEN, OPERAND, Kind, Listed, Statement

MAX_COMPLETIONS = 256
_MAX_DRAFTS = 4 * MAX_COMPLETIONS  # later lines rule some of them out
_MAX_TRIALS = 50_000  # of a list of operand types, in one test


class TooMany(TooLoose):
    def __init__(self) -> None:
        super().__init__(
            "its CHECK lines leave operands, flags or types open, and allow more than the "
            f"{MAX_COMPLETIONS} programs that would be tried"
        )


@dataclass(frozen=True)
class Written:
    """One line of a completion."""

    results: tuple[str, ...]
    body: str
    types: str = ""
    extended: bool = False  # with an operand or flag that the CHECK line lacks

    @property
    def values(self) -> list[str]:
        return expand_results(", ".join(self.results))

    @property
    def brief(self) -> str:
        return f"{', '.join(self.results)} = {self.body}" if self.results else self.body

    def __str__(self) -> str:
        return f"{self.brief} : {self.types}" if self.types else self.brief


@dataclass(frozen=True)
class Draft:
    """The lines so far, by the position of their statement."""

    lines: Mapping[int, Written]
    types: Mapping[str, str]  # of each value in scope
    picks: Mapping[str, str]  # the value that each open operand stands for


def complete(listed: Listed, known: Types, suffixes: list[Suffix], parser: Parser) -> list[Draft]:
    search = _Search(listed, known, suffixes, parser)
    arguments = dict(zip(listed.arguments, listed.signature.arguments, strict=True))
    drafts = [Draft({}, arguments, {})]
    for at in search.order():
        longer = (new for draft in drafts for new in search.extend(draft, at))
        drafts = list(islice(longer, _MAX_DRAFTS + 1))
        if len(drafts) > _MAX_DRAFTS:
            raise TooMany
        if not drafts:
            check = listed.statements[at].check
            if not check.text:
                raise TooLoose("no value in its CHECK lines has the type of the result")
            raise TooLoose(f"says too little, or is not an op that {parser.name} accepts", check)
    if len(drafts) > MAX_COMPLETIONS:
        raise TooMany
    return drafts


class _Search:
    def __init__(
        self, listed: Listed, known: Types, suffixes: list[Suffix], parser: Parser
    ) -> None:
        self.statements = listed.statements
        self.result_types = listed.signature.results
        self.known = known
        self.parser = parser
        self.trials = count()
        self.suffixes = suffixes
        self.used = {name for each in self.statements for name in each.operands}
        self.returned = {
            name: type
            for each in self.statements
            if each.kind is Kind.RETURN
            for name, type in zip(each.operands, self.result_types, strict=False)
        }

    def order(self) -> list[int]:
        """A constant without a type waits for its first use, which settles the type."""
        order: list[int] = []
        waiting: dict[str, int] = {}
        for at, each in enumerate(self.statements):
            operands = each.operands
            if (
                not operands
                and each.types in (None, ("",))
                and self.used.intersection(each.results[:1])
            ):
                waiting[each.results[0]] = at
                continue
            is_open = any(name.startswith(OPEN) for name in operands)
            order += [waiting.pop(name) for name in list(waiting) if is_open or name in operands]
            order.append(at)
        return order

    def extend(self, draft: Draft, at: int) -> Iterator[Draft]:
        statement = self.statements[at]
        write = {Kind.OP: self._op, Kind.RETURN: self._return, Kind.STRUCTURE: self._structure}
        for line, types, picks in write[statement.kind](statement, draft, at):
            if all(self.returned.get(name, type) == type for name, type in types.items()):
                yield Draft(
                    {**draft.lines, at: line}, {**draft.types, **types}, {**draft.picks, **picks}
                )

    def _counted(self, typings: Iterator[Types]) -> Iterator[Types]:
        for types in typings:
            if next(self.trials) > _MAX_TRIALS:
                raise TooMany
            yield types

    def _op(self, statement: Statement, draft: Draft, at: int) -> Iterator[_Step]:
        for body, extended in fillings(statement, self.suffixes):
            line = NumberedLine(
                "\n".join((body, *(statement.types or ()))), draft.types, draft.picks
            )
            for operand_types in self._counted(line.typings()):
                head, *stated = line.text.split("\n")
                for results, types in self._fits(statement, head, tuple(stated), operand_types):
                    names = statement.results or _made_up(at, len(results))
                    values = expand_results(", ".join(names))
                    if len(values) != len(results):
                        continue
                    for picks in line.picks(operand_types):
                        text, _, tail = line.with_values(f"{head}\n{types}", picks).partition("\n")
                        new = dict(zip(values, results, strict=True))
                        yield Written(names, text, tail, extended), new, picks

    def _fits(
        self, statement: Statement, body: str, written: Types, operands: Types
    ) -> list[tuple[Types, str]]:
        found = list(fits(body, written, operands, self.known, self.parser).items())
        # The type of a constant that nothing uses makes no difference.
        unused = not operands and not self.used.intersection(statement.results)
        is_closed = not any(name.startswith(OPEN) for name in self.used)
        return found[:1] if unused and is_closed and self.result_types else found

    def _return(self, statement: Statement, draft: Draft, at: int) -> Iterator[_Step]:
        line = NumberedLine(statement.text, draft.types, draft.picks)
        for picks in line.picks(self.result_types):
            text = line.with_values(line.text, picks).strip()
            yield Written((), text, ", ".join(self.result_types)), {}, picks

    def _structure(self, statement: Statement, draft: Draft, at: int) -> Iterator[_Step]:
        """Such a line cannot be tried alone. The function as a whole is verified later."""
        values = expand_results(", ".join(statement.results))
        line = NumberedLine(statement.text, draft.types, draft.picks, statement.declared)
        for operand_types in self._counted(line.typings()):
            for picks in line.picks(operand_types):
                body = line.with_values(line.text, picks)
                yields = re.match(r"\w+\.\w*yield [^:]*$", body)
                written = Written(
                    statement.results, body, ", ".join(operand_types) if yields else ""
                )
                arrow = re.search(r"-> *(?:\((.*)\)|(\S+)) *\{?$", body)
                stated = split_commas(arrow[1] or arrow[2] or "") if arrow else []
                types = dict(zip(values, stated, strict=False))
                types |= _block_arguments(body, draft.types)
                unstated = [name for name in [*values, *statement.declared] if name not in types]
                for guess in islice(product(self.known, repeat=len(unstated)), _MAX_DRAFTS + 1):
                    yield written, types | dict(zip(unstated, guess, strict=True)), picks


_Step = tuple[Written, dict[str, str], dict[str, str]]


def _made_up(at: int, size: int) -> tuple[str, ...]:
    return tuple(f"%op{at}.{index}" if index else f"%op{at}" for index in range(size))


def _block_arguments(line: str, scope: Mapping[str, str]) -> dict[str, str]:
    """The types in `^bb1(%a: i8)`, and those that `%i = %start` implies."""
    if label := re.fullmatch(r"\^\w+\((.*)\):?", line):
        pairs = (argument.partition(":") for argument in split_commas(label[1]))
        return {name.strip(): type.strip() for name, _, type in pairs}
    starts = re.findall(rf"({OPERAND.pattern}) = ({OPERAND.pattern})", line)
    return {name: scope[start] for name, start in starts if start in scope}
