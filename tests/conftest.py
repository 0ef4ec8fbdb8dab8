"""What holds in every test: no long pauses, and only well-sorted terms."""

import gc

import pytest

from semantics.terms import BOOL, Term


def pytest_collection_finish():
    """As in a worker. Sweeping all the collected tests would stall a proof for half a second."""
    gc.freeze()
    gc.set_threshold(50_000)


def is_well_sorted(term):
    """Our evaluator does not check this."""
    sorts = [argument.sort for argument in term.args]
    match term.op:
        case "and" | "or" | "not":
            return set(sorts) == {BOOL}
        case "ite":
            return sorts == [BOOL, term.sort, term.sort]
        case "extract":
            return 0 <= term.payload < term.payload + term.width <= sorts[0]
        case "from_bits":
            return sorts == [term.format.width]
    return term.op in ("call", "concat") or len(set(sorts)) == 1


@pytest.fixture(autouse=True)
def check_sorts(monkeypatch):
    initialise = Term.__init__

    def checked(term, *fields):
        initialise(term, *fields)
        assert not term.args or is_well_sorted(term), (term, term.args)

    monkeypatch.setattr(Term, "__init__", checked)
