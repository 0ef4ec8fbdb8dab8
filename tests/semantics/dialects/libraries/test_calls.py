from tests.semantics.dialects.runs import assumed, gives, outcome_of, refuses
from tests.semantics.tables import SAME, UB, table

DECLARED = """
llvm.func @unknown(f32) -> f32
llvm.func @defined(%x: f32) -> f32 { llvm.return %x : f32 }
llvm.func @fabsf(f32) -> (f32 {llvm.noundef})
llvm.func @mgpuFloor(f32) -> f32
func.func private @pure(f32) -> f32 attributes {llvm.readnone}
func.func private @printBF16(i16)
func.func private @printNewline()
"""
SIGNATURE = "(%x: f32) -> f32"
FAST = "{fastmathFlags = #llvm.fastmath<nnan>}"


def call(name, attributes="", dialect="llvm"):
    return f"{dialect}.call @{name}(%x) {attributes} : (f32) -> f32"


test_flags_mean_something_only_to_a_math_function = refuses(
    SIGNATURE,
    {name: (call(name, FAST), "fastmathFlags") for name in ("unknown", "defined")},
    preamble=DECLARED,
)

test_a_result_with_noundef = gives(
    SIGNATURE, {"is not poison": (call("fabsf"), UB, {"arg0.poison": 1})}, preamble=DECLARED
)


def test_a_runtime_call_is_a_reason_for_unknown():
    reasons = outcome_of(SIGNATURE, call("mgpuFloor"), preamble=DECLARED).approximations
    assert "a pass may add or drop a call to @mgpuFloor" in reasons


def test_a_function_without_memory_is_a_reading_and_a_reason_for_unknown():
    body = call("pure", dialect="func")
    reasons = outcome_of(SIGNATURE, body, preamble=DECLARED).approximations
    assert "the body of @pure is unknown" in reasons
    assert "readnone" in assumed(SIGNATURE, body, preamble=DECLARED)


test_a_bf16_is_printed_from_its_bits = table(
    "(%h: bf16)",
    (
        "vector.print %h : bf16;",
        SAME,
        "%b = bitcast %h : bf16 to i16; func.call @printBF16(%b) : (i16) -> ();"
        "func.call @printNewline() : () -> ();",
    ),
    preamble=DECLARED,
    switches={"nans-equal"},
)


def test_a_report_says_how_wide_a_printed_integer_may_be():
    events = outcome_of("(%a: i8, %b: i80)", "vector.print %a : i8; vector.print %b : i80;").events
    assert [event.kind for event in events[::2]] == [
        f"printing an integer of up to {width} bits" for width in (64, 80)
    ]
