"""Tables of single bodies, in the shorthand of `tables`: what is refused, and what is assumed."""

import pytest

from tests.pairs import decision
from tests.semantics.execution.running import assumed, ran
from tests.semantics.tables import text_of


def executed(signature, body, **settings):
    """A run of the body on symbolic inputs, with every element."""
    return ran(signature, body, summarises=False, **settings)


def refusals(signature, **rows):
    """A test of rows of a body and the words that refuse it. The signature has no result."""

    @pytest.mark.parametrize(("body", "words"), rows.values(), ids=rows)
    def test(body, words):
        found = decision(text_of(signature, f"{body}; return", "return"))
        assert found.verdict == "unsupported"
        assert words in found.reason

    return test


def readings(signature, **rows):
    """A test of rows of a body, a reading, and whether the body rests on it."""

    @pytest.mark.parametrize(("body", "name", "is_needed"), rows.values(), ids=rows)
    def test(body, name, is_needed):
        assert (name in assumed(executed(signature, f"{body}; return", vscale=1))) == is_needed

    return test
