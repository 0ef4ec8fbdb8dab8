from semantics.terms import FALSE
from tests.semantics.dialects.runs import gives, outcome_of

UNDEF = "%u = llvm.mlir.undef : i8;"

test_freeze = gives(
    "() -> i8", {"keeps a value beside an undef": (UNDEF + "llvm.freeze %c9_i8 : i8", 9)}
)


def test_a_source_that_computes_with_an_undef_gets_no_poison_from_it():
    body = UNDEF + '%r = "test.reflect_bounds"(%u) : (i8) -> i8'
    ((result,),) = outcome_of("() -> i8", body).results
    assert result.poison is FALSE
