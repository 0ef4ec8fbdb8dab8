"""Reads a JSON report back. Only the keys that differ from the fields' names are handled here."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from cattrs import Converter
from cattrs.gen import make_dict_structure_fn

from proofs.counterexample import Counterexample, MemoryCell, Shown
from proofs.reports.json import Json, opened_report
from proofs.reports.values import bits_text, value_text
from proofs.result import Crash, Missing, Report, Result
from rewrites.claim import BadInput, Combination, Unchecked
from semantics.concrete import Element, KnownFloat, KnownInt, KnownText, Poison
from semantics.floats.formats import FORMATS

_WORDS: dict[str, Element] = {"poison": Poison(), "true": KnownInt(1, 1), "false": KnownInt(1, 0)}
_SCALAR_TYPE = re.compile(r"(?:\b|(?<=x))(?:[su]?i(\d+)|([bt]?f\d\w*))")


def load(path: Path) -> Report:
    with opened_report(path, "the file") as document:
        return _converter.structure(document, Report)


def _report(entry: Json) -> Json:
    bad_inputs = entry.get("bad_inputs", ())
    fields = {
        "bad_inputs": [bad for bad in bad_inputs if not bad.get("in_baseline")],
        "known_bad_inputs": [bad for bad in bad_inputs if bad.get("in_baseline")],
    }
    # Version 0.1.0 has no keys for these, but they follow from those that it has.
    implied: Json = {}
    if shards := re.findall(r" --shard[ =](\d+)/(\d+)", entry.get("command", "")):
        implied["shard"] = shards[-1]
    if entry["ok"] and not entry["results"]:
        implied["left_to_other_shards"] = 1
    return implied | entry | fields


def _with_place(entry: Json) -> Json:
    return entry | {"location": entry}


def _result(entry: Json) -> Json:
    fields = {
        "standing": entry["standing"],  # its default would let a damaged report pass
        "switches": entry["readings"],
        "combination": Combination[entry.get("combination", "single").upper()],
    }
    if found := entry.get("counterexample"):
        fields["counterexample"] = found | {"source_file": entry["file"]}
        fields["label"] = found.get("instance", "")
    return _with_place(entry) | fields


def _counterexample(entry: Json) -> Json:
    source_file = entry.get("source_file", entry["file"])
    files = {"inputs": source_file, "source": source_file, "target": entry["file"]}
    fields: Json = {
        side: [shown | {"file": file} for shown in entry[side]] for side, file in files.items()
    }
    if difference := entry.get("difference"):
        # The value that differs is most often the target's last.
        values = [shown for side in files for shown in entry[side]]
        types = " ".join(dict.fromkeys(shown["type"] for shown in reversed(values)))
        sides = {side: difference[side] | {"type": types} for side in ("source", "target")}
        fields["difference"] = {"element": None} | difference | sides
    return _with_place(entry) | fields


def _shown(entry: Json) -> Json:
    def elements(value: Json | None) -> list[Json] | None:
        if value is None or not value.keys() & {"elements", "value"}:
            return None
        return [each | {"type": entry["type"]} for each in value.get("elements", [value])]

    lanes = [elements(value) for value in entry.get("lanes", [entry])]
    return {"op": ""} | entry | {"location": {"file": ""} | entry, "lanes": lanes}


def _cell(entry: Json) -> Json:
    moments = entry.keys() & {"initial", "source", "target"}
    return entry | {moment: entry[moment] | {"type": entry["type"]} for moment in moments}


def _element(entry: Json, _: object) -> Element:
    """An element is stored without its type, so take the first that prints as it did."""
    value, bits = entry.get("value", ""), entry.get("bits", "")
    if not bits:
        return _WORDS.get(value, KnownText(value))
    for number in _numbers(bits, entry.get("type", "")):
        if bits_text(number) == bits and value_text(number) == value:
            return number
    return KnownText(f"{value} ({bits})")


def _numbers(bits: str, types: str) -> Iterator[KnownInt | KnownFloat]:
    """What these bits could be: first at the types that are named, then at any that they fit."""
    pattern, widest = int(bits, 16), 4 * len(bits.removeprefix("0x"))
    for width, name in _SCALAR_TYPE.findall(types):
        if name in FORMATS:
            yield KnownFloat(FORMATS[name], pattern)
        elif width:
            yield KnownInt(int(width), pattern)
    yield from (KnownInt(width, pattern) for width in range(widest, widest - 4, -1))
    yield from (KnownFloat(format, pattern) for format in FORMATS.values())


def _register(record: type, to_fields: Callable[[Json], Json]) -> None:
    structure: Any = make_dict_structure_fn(record, _converter)
    _converter.register_structure_hook(record, lambda entry, _: structure(to_fields(entry), record))


_converter = Converter(detailed_validation=False)
_converter.register_structure_hook(Element, _element)
_converter.register_structure_hook(Element | None, _element)
# Each record comes after those that it holds.
_register(Shown, _shown)
_register(MemoryCell, _cell)
_register(Counterexample, _counterexample)
_register(Result, _result)
_register(BadInput, _with_place)
_register(Crash, _with_place)
_register(Missing, _with_place)
_register(Unchecked, _with_place)
_register(Report, _report)
