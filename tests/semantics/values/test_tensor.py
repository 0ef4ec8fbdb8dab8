"""A tensor as a function from indices to elements."""

import pytest

from semantics.concrete import KnownInt, Poison
from semantics.errors import Unsupported
from semantics.execution.names import Name
from semantics.terms import BOOL, FALSE, TRUE, any_of, variable
from semantics.terms.traversal import Evaluator
from semantics.values import EVERY, Int, Shaped, Tensor, where
from semantics.values.tensor import SIZE_BITS, every_point, point

EITHER = variable("either", BOOL)


def tensor(*sizes, poison_at=None, **fields):
    """Each element is its last coordinate. The free index is the origin, as in a replay."""

    def element(index):
        return Int(index[-1], FALSE if poison_at is None else index[-1].eq(poison_at))

    return Tensor(point(sizes), element, lambda sizes: point([0] * len(sizes)), **fields)


def value_of(term):
    return Evaluator(term)({})


def differs(source, target):
    return any_of(found.condition for found in source.mismatches(target, nans_equal=False))


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        pytest.param(tensor(2, 3), FALSE, id="the same sizes"),
        pytest.param(tensor(2, 4), TRUE, id="one other size"),
    ],
)
def test_the_target_must_have_every_size(target, expected):
    assert differs(tensor(2, 3), target) is expected


@pytest.mark.parametrize(("at", "expected"), [(2, TRUE), (3, FALSE)], ids=["last", "outside"])
def test_a_replay_finds_poison_in_any_element(at, expected):
    assert tensor(3, poison_at=at).has_poison() is expected


def test_a_free_index_is_the_only_one_looked_at():
    index = (*point([0]), variable("free", SIZE_BITS))
    made = Tensor(point([1, 3]), lambda at: Int(at[1], at[1].eq(2)), lambda sizes: index)
    found = Evaluator(made.has_poison())
    assert [found({"free": at}) for at in range(3)] == [0, 0, 1]


def test_poison_reaches_an_element_that_was_read_before():
    made, first = tensor(2), point([0])
    assert made[first].poison is FALSE
    assert made.poisoned(TRUE)[first].poison is TRUE


@pytest.mark.parametrize("made", [tensor(2), Shaped((Int.of(1, 8),))], ids=["function", "list"])
def test_poison_leaves_static_sizes_intact(made):
    assert made.poisoned(TRUE).shapeless is FALSE


def test_only_few_indices_of_known_sizes_are_listed():
    assert len(every_point(point([64, 64]))) == 4_096
    assert every_point(point([4_097])) is None
    assert every_point((*point([2]), variable("size", SIZE_BITS))) is None


def test_a_counterexample_shows_the_first_256_elements():
    assert tensor(1_000).known(value_of) == tuple(KnownInt(64, n) for n in range(256))


def test_poison_as_a_whole_is_shown_as_one_element():
    assert tensor(5, 5, is_dynamic=True).poisoned(TRUE).known(value_of) == (Poison(),)


SUMMARY = Shaped((Int.of(1, 64),), True, point([2]))


@pytest.mark.parametrize(
    ("one", "other"),
    [(tensor(2), tensor(2, 2)), (tensor(2), SUMMARY), (SUMMARY, tensor(2))],
    ids=["two ranks", "a function and a summary", "a summary and a function"],
)
def test_unranked_tensors_of_two_forms_are_neither_merged_nor_compared(one, other):
    with pytest.raises(Unsupported, match="rank varies"):
        where(EITHER, one, other)
    with pytest.raises(Unsupported, match="rank varies"):
        differs(one, other)


def test_the_element_that_stands_for_all_is_none_of_a_list():
    assert str(Name("a", element=EVERY)) not in {str(Name("a", element=n)) for n in range(4)}
