"""Reading a tolerance, and spelling an error in its unit."""

import pytest

from semantics.tolerance import Tolerance, Unit


@pytest.mark.parametrize(
    ("text", "words"),
    [("many", "not a tolerance"), ("1e999 ulp", "not a tolerance"), ("4", "needs a unit")],
)
def test_a_refusal_says_what_is_wrong(text, words):
    with pytest.raises(ValueError, match=words):
        Tolerance.parse(text)


def test_only_an_error_in_ulps_is_a_count():
    assert (Unit.ULP.spell(1234567.0), Unit.ABSOLUTE.spell(0.25)) == ("1234567 ULP", "0.25")
