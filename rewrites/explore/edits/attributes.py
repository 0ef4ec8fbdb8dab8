"""Edits of the attributes that an op's semantics reads: flags, enums, offsets, bounds and maps."""

import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial

from rewrites.explore.draft import Draft, Inapplicable, Node
from rewrites.explore.edits.edit import (
    Edit,
    Site,
    Vocabulary,
    alone_and_together,
    ids_of,
    ops_in_words,
)
from rewrites.explore.edits.numbers import Related
from rewrites.files.op_ranges import numbered_cases
from rewrites.mlir.attributes import ENUM
from rewrites.mlir.building import DECORATIONS
from semantics.execution.registry import OpSemantics
from semantics.ir.flags import flag_name, rounding_modes, spellings

_OVERFLOW = "overflowFlags"
_OVERFLOW_CASES = ("none", "nsw", "nuw", "nsw, nuw")  # LLVM's dialect numbers them in this order
_ROUNDING = "roundingmode"
# These fix which operand is which, or are varied as constants or as flags.
_NOT_NUMBERS = re.compile(rf"(?i).*segment.*|value|{_OVERFLOW}|{_ROUNDING}|predicate")
_TOKEN = re.compile(
    r"(?<![\w.])-?\d{1,10}(?![\w.])"  # longer numbers mark a position that is dynamic
    r"|\b(?:true|false|floordiv|ceildiv|mod)\b|(?<= )[+-](?= )"
    r"|\bd\d\b(?!.*->)"  # a dimension among the results of an affine map
)
_ALTERNATIVES = (("true", "false"), ("floordiv", "ceildiv", "mod"), ("+", "-"), ("d0", "d1", "d2"))
_MOST_TOKENS = 8  # of one attribute

Changes = Mapping[str, str | None]  # None removes the attribute


def flag_sites(draft: Draft, vocabulary: Vocabulary) -> Iterator[Site]:
    for ops in alone_and_together(op for op in draft.ops if op.name in vocabulary.ops):
        for choices in _flag_choices(ops[0], vocabulary):
            yield [partial(_set, ids_of(ops), *choice) for choice in choices.items()]


def number_sites(draft: Draft, vocabulary: Vocabulary) -> Iterator[Site]:
    related = Related.of(draft)
    for op in (op for op in draft.ops if op.name in vocabulary.ops):
        for name, text in op.inherent.items():
            if not _NOT_NUMBERS.fullmatch(name) and not text.startswith(('"', "@")):
                for number, token in enumerate(_TOKEN.findall(text)[:_MOST_TOKENS]):
                    yield list(_token_edits(op.id, name, number, token, related))


def _flag_choices(op: Node, vocabulary: Vocabulary) -> Iterator[dict[str, Changes]]:
    """For each flag or enum of the op, its settings by their words."""
    semantics, given = vocabulary.ops[op.name], op.inherent
    present = {flag_name(name): name for name in (*given, *op.attributes)}
    for name, text in given.items():
        if name == _OVERFLOW:
            yield {
                f"`{case}`" if number else "no overflow flag": {
                    name: re.sub(r"<.*>", f"<{case}>", text) if "<" in text else f"{number} : i32"
                }
                for number, case in enumerate(_OVERFLOW_CASES)
            }
        elif enum := ENUM.fullmatch(text):
            before, after = text[: enum.start(2)], text[enum.end(2) :]
            cases = vocabulary.keywords(f"{before}{{}}{after}")
            yield {f"`{case}`": {name: f"{before}{case}{after}"} for case in cases}
        elif numbered := numbered_cases(op.name, name):
            yield {f"`{case}`": {name: value} for case, value in numbered.items()}
    if "rounding" in semantics.flags:
        name, modes = present.get("rounding", _ROUNDING), enumerate(rounding_modes(op.name))
        type = given.get(name, "i32").rpartition(" ")[2]
        yield {f"the rounding mode {mode}": {name: f"{n} : {type}"} for n, mode in modes}
    for flag, is_switch in _optional_flags(semantics).items():
        if flag in present:
            if (given | op.attributes)[present[flag]] not in ("true", "false"):
                yield {f"no `{present[flag]}`": {present[flag]: None}}
        elif is_switch and not (flag in _OVERFLOW_CASES and _OVERFLOW in given):
            # mlir-opt drops the properties that an op does not have.
            names = spellings(flag) if op.registered and flag not in DECORATIONS else [flag]
            yield {f"`{flag}`": dict.fromkeys(names, "unit")}
        elif not is_switch:
            yield {f"`{flag} = {size}`": {flag: f"{size} : i32"} for size in (4, 1, 32)}


@cache
def _optional_flags(semantics: OpSemantics) -> dict[str, bool]:
    """The attributes that may be left out: True for a switch, False for a number."""
    found: dict[str, bool] = {}
    for name, parameter in inspect.signature(semantics.apply).parameters.items():
        is_number = str(parameter.annotation) in ("int | None", "<class 'int'>", "int")
        if name in semantics.flags and name not in semantics.required:
            found |= {name: not is_number} if is_number or parameter.default is False else {}
    return found


def _set(ids: Sequence[str], words: str, changes: Changes, draft: Draft) -> str:
    ops = [draft.op(id) for id in ids]
    for op in ops:
        for name, value in changes.items():
            holder = op.attributes if name in DECORATIONS else op.inherent
            if value is None:
                holder.pop(name, None)
            else:
                holder[name] = value
    return f"{words} on {ops_in_words(draft, ops)}"


def _token_edits(id: str, name: str, number: int, old: str, related: Related) -> Iterator[Edit]:
    others: Sequence[object] = next((group for group in _ALTERNATIVES if old in group), ())
    if old[-1].isdigit() and old[0] != "d":
        value = int(old)
        edges = (edge for size in related.sizes for edge in (size - 1, size))
        others = (value + 1, value - 1, 0, 1, 2, *edges, -1, 2 * value, 3, -value, value // 2)
    for new in dict.fromkeys(map(str, others)):
        if new != old:
            yield partial(_replace_token, id, name, number, new)


def _replace_token(id: str, name: str, number: int, new: str, draft: Draft) -> str:
    op = draft.op(id)
    text = op.inherent.get(name, "")
    tokens = list(_TOKEN.finditer(text))
    if number >= len(tokens):
        raise Inapplicable
    old = tokens[number]
    op.inherent[name] = f"{text[: old.start()]}{new}{text[old.end() :]}"
    where = f"item {number} of `{name}`" if len(tokens) > 1 else f"`{name}`"
    return f"{new} for {old[0]} in {where} of {draft.op_in_words(op)}"
