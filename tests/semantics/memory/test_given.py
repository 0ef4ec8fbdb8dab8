"""The contents that sampling tries, which are also those that most counterexamples show."""

import pytest

from semantics.floats.formats import F16
from semantics.memory.given import OUTSIDE, given_cell
from semantics.terms import FALSE, TRUE
from semantics.terms.traversal import subterms
from tests.semantics.memory.logs import inputs_with
from tests.semantics.memory.test_views import terms


def cells(count, seed, buffer=0, epoch=0, format=None, may_be_poison=False):
    """The first cells of a buffer, of two bytes each."""
    inputs = inputs_with(2, format, {"memory seed": seed, "memory.poison": int(may_be_poison)})
    return [given_cell(inputs, OUTSIDE, *terms(epoch, buffer, 2 * n)) for n in range(count)]


def numbers(*arguments, **keywords):
    return [bits.payload for bits, _ in cells(*arguments, **keywords)]


def test_the_first_sample_tells_each_element_of_each_buffer_at_a_glance():
    assert [numbers(3, 0, buffer) for buffer in (0, 1)] == [[10, 11, 12], [20, 21, 22]]


def test_it_starts_any_buffer_at_a_round_number_of_two_digits():
    assert {numbers(1, 0, buffer)[0] for buffer in range(30)} == set(range(10, 100, 10))


def test_it_stays_positive_in_a_byte():
    assert max(numbers(300, 0)) < 128


def test_an_unknown_op_changes_every_cell():
    before, after = (numbers(20, 0, epoch=epoch) for epoch in (0, 1))
    assert all(old != new for old, new in zip(before, after, strict=True))


def test_the_next_samples_have_fractions_and_then_zeros():
    found = [numbers(2, seed, format=F16)[1] for seed in range(4)]
    assert found == [0x4980, 0x4580, 0x4180, 0]  # 11, 5.5, 2.75, 0


@pytest.mark.parametrize(
    ("format", "special"),
    [(None, {0, 1, 0x8000, 0xFFFF}), (F16, {0, 1, 0x8000, 0x7C00, 0x7E00})],
    ids=["integers", "floats"],
)
@pytest.mark.parametrize("seed", [5, 7])
def test_later_samples_hold_special_values(format, special, seed):
    assert set(numbers(60, seed, format=format)) == special


@pytest.mark.parametrize("seed", [4, 6])
def test_or_any_bits(seed):
    assert {number >> 13 for number in numbers(100, seed)} == set(range(8))


def share_of_poison(seed, count):
    return [poison for _, poison in cells(count, seed, may_be_poison=True)].count(TRUE) / count


def test_samples_have_poison_everywhere_and_in_a_third_of_the_cells_by_turns():
    assert [share_of_poison(seed, 20) for seed in (0, 2)] == [1, 1]
    shares = [share_of_poison(seed, 20) for seed in range(1, 60, 2)]
    assert sum(shares) / len(shares) == pytest.approx(1 / 3, abs=0.05)


def test_a_search_can_ask_for_contents_without_poison():
    assert {poison for _, poison in cells(3, 0)} == {FALSE}


def test_cells_of_different_types_are_different_functions():
    def name(*cell):
        bits, _ = given_cell(inputs_with(*cell), OUTSIDE, *terms(0, 0, 0))
        return next(term.payload.name for term in subterms([bits]) if term.op == "call")

    assert len({name(1), name(2), name(2, F16)}) == 3
