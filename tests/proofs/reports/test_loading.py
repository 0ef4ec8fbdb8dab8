"""A JSON report is read back whole."""

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from enum import Enum
from pathlib import Path
from types import UnionType
from typing import get_args, get_origin, get_type_hints

import pytest

from proofs import merge
from proofs.counterexample import Difference, Shown
from proofs.reports import FORMATS, render
from proofs.reports.loading import load
from proofs.result import Report
from semantics.concrete import Element, KnownFloat, KnownInt, KnownText, Poison
from semantics.floats.formats import BF16, F16
from semantics.ir import Location

RELEASED = Path(__file__).parents[2] / "compatibility" / "released"


@pytest.fixture
def read_back(tmp_path):
    def through_json(report):
        (tmp_path / "a.json").write_text(render(report, "json"))
        return load(tmp_path / "a.json")

    return through_json


def sample(type):
    """A value of this type in which no field has its default."""
    origin, arguments = get_origin(type), get_args(type)
    if type == Element:
        return KnownInt(8, 200)
    if origin is UnionType:
        return sample(arguments[0])
    if origin in (tuple, frozenset, list):
        return origin(sample(each) for each in arguments if each is not ...)
    if origin in (Mapping, dict):
        return {sample(arguments[0]): sample(arguments[1])}
    if is_dataclass(type):
        hints = get_type_hints(type)
        return type(**{field.name: sample(hints[field.name]) for field in fields(type)})
    if issubclass(type, Enum):
        return list(type)[1]
    return {str: "text", int: 2, float: 0.5, bool: True}[type]


def test_no_field_is_forgotten(read_back):
    report = sample(Report)
    [result] = report.results
    found = replace(result.counterexample, subgroup_size=1, failing_lanes=(0,))
    report = replace(report, results=(replace(result, counterexample=found),))
    assert read_back(report) == report


def test_merging_forgets_no_field():
    report = replace(sample(Report), shard=(1, 1), left_to_other_shards=0)
    assert merge(report) == report


def test_lanes_listings_and_odd_text(read_back, refuted, in_lanes, proved, hostile):
    report = Report(results=(refuted, in_lanes, proved))
    assert read_back(report) == report
    for format in FORMATS:
        assert render(read_back(hostile), format) == render(hostile, format)


VALUES = {
    "i1": KnownInt(1, 1),
    "i3": KnownInt(3, 1),
    "index": KnownInt(64, 2**63),
    "vector<2xi7>": KnownInt(7, 5),
    "bf16": KnownFloat(BF16, 0),
    "tensor<?xbf16>": KnownFloat(BF16, 0x7FC1),
    "!llvm.struct<(i16, f16)>": KnownFloat(F16, 0x3C00),
    "!shape.shape": KnownText("[2, 3]"),
}


@pytest.mark.parametrize("type", VALUES)
def test_a_value_gets_its_type_back(read_back, refuted, type):
    shown = Shown("%x", type, "a.b", Location("t.mlir", 1), ((VALUES[type], Poison()),), (2,))
    difference = Difference("result 0", 0, VALUES[type], Poison())
    found = replace(refuted.counterexample, target=(shown,), difference=difference)
    report = Report(results=(replace(refuted, counterexample=found),))
    assert read_back(report) == report


def is_within(old, new):
    if isinstance(old, dict):
        return all(key in new and is_within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


@pytest.mark.parametrize("name", ["check", "compare", "opt", "review"])
def test_a_released_report_loses_nothing(name):
    path = RELEASED / f"{name}.json"
    old = json.loads(path.read_text())
    for result in old["results"]:
        result.get("counterexample", {}).pop("brief", None)  # its wording may improve
    assert is_within(old, json.loads(render(load(path), "json")))
