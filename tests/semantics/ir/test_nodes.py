"""What makes two functions the same."""

from dataclasses import replace

from tests.pairs import read_claim

TEXT = """
func.func @src(%x: i8) -> i8 {{
  %y = arith.addi %x, %x : i8
  return %y : i8
}}
func.func @tgt(%other: i8) -> i8 {{

  %names = arith.{} %other, %other : i8
  return %names : i8
}}
"""


def sides(op):
    (pair,) = read_claim(TEXT.format(op)).pairs
    return pair.source.entry, replace(pair.target.entry, name="src")


def test_names_of_values_and_locations_do_not_count():
    source, target = sides("addi")
    assert source == target


def test_ops_count():
    source, target = sides("muli")
    assert source != target
