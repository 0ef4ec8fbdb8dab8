"""The keyword of an attribute, and the way back to its names."""

import pytest

from semantics.ir.flags import flag_name, spellings


@pytest.mark.parametrize("name", ["nsw", "unsignedCmp", "in_bounds", "isExact", "nonNeg"])
def test_a_keyword_is_spelled_in_just_the_ways_that_give_it(name):
    keyword = flag_name(name)
    assert name in spellings(keyword)
    assert set(map(flag_name, spellings(keyword))) == {keyword}
