"""Nothing checks a promise, so the target may make no new one."""

import pytest

from semantics.execution.attributes import is_hint, keeps_progress_to_its_loops
from tests.pairs import decision, verdict
from tests.semantics.execution.running import program_of, sides_of
from tests.semantics.tables import text_of


def effects(other, arguments):
    rest = ("inaccessibleMem", "errnoMem", "targetMem0", "targetMem1")
    stated = ", ".join(f"{name} = {other}" for name in rest)
    return f"memory_effects = #llvm.memory_effects<other = {other}, argMem = {arguments}, {stated}>"


NONE, ANY = effects("none", "none"), effects("readwrite", "readwrite")
READS, WRITES = effects("none", "read"), effects("none", "write")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        pytest.param("", ANY, "proved", id="any effect is no promise"),
        pytest.param("", READS, "unsupported", id="a limit is one"),
        pytest.param("llvm.readnone", NONE, "proved", id="none is readnone"),
        pytest.param(READS, WRITES, "unsupported", id="another limit is a new one"),
    ],
)
def test_effects_on_memory(old, new, expected):
    function = "func.func @{}(%a: i8) -> i8 attributes {{{}}} {{ return %a : i8 }}\n".format
    assert verdict(function("src", old) + function("tgt", new)) == expected


def calling(old, new, result="%r"):
    """Each side in a module with an @f of its own."""
    side = (
        "module {{ func.func private @f{}\nfunc.func @{}(%a: i8) -> i8 {{\n"
        "%r = func.call @f(%a) : (i8) -> i8\nreturn {} : i8 }} }}\n"
    ).format
    return side(old, "src", "%r") + side(new, "tgt", result)


DECLARED = "(i8) -> i8 attributes {{{}}}".format
DEFINED = "(%x: i8 {{{}}}) -> i8 {{ return %x : i8 }}".format


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        pytest.param(DECLARED("no_unwind"), DECLARED("no_unwind"), "proved", id="a promise kept"),
        pytest.param(DECLARED("no_unwind"), DECLARED(""), "unsupported", id="a promise dropped"),
        pytest.param(DECLARED(""), "(i8 {llvm.signext}) -> i8", "unsupported", id="signext"),
        pytest.param(DEFINED(""), DEFINED("llvm.signext"), "proved", id="signext with a body"),
    ],
)
def test_the_sides_must_agree_on_a_declaration(old, new, expected):
    assert verdict(calling(old, new)) == expected


def test_a_call_that_only_reads_is_no_ground_for_a_refutation():
    found = decision(calling(DECLARED(READS), DECLARED(READS), "%a"))
    assert (found.verdict, found.cause) == ("unknown", "approximation")


def test_a_call_that_touches_no_memory_may_give_poison():
    call = "%x = func.call @f(%c1_i8) : (i8) -> i8;"
    text = text_of("() -> i8", f"{call} 0", f"{call} andi %x, 0")
    found = decision(f"func.func private @f{DECLARED('llvm.readnone')}\n{text}")
    assert found.counterexample.failure == "new poison"


@pytest.mark.parametrize(("promise", "refused"), [("", ""), ("no_unwind", "no_unwind")])
def test_an_outlined_function_may_promise_nothing(promise, refused):
    found = decision(f"""
        func.func private @new(%x: i8) -> i8 attributes {{{promise}}} {{ return %x : i8 }}
        func.func @src(%a: i8) -> i8 {{ return %a : i8 }}
        func.func @tgt(%a: i8) -> i8 {{
          %r = func.call @new(%a) : (i8) -> i8
          return %r : i8
        }}""")
    assert found.unsupported.removesuffix(" of a new function") == refused


@pytest.mark.parametrize(
    ("old", "new", "expected"), [("llvm.noundef", "", "proved"), ("", "llvm.noundef", "refuted")]
)
def test_a_noundef_result_is_checked_at_every_return(old, new, expected):
    function = (
        "func.func @{}(%a: i8, %c: i1) -> (i8 {{{}}}) {{ cf.cond_br %c, ^early, ^late\n"
        "^early: return %a : i8\n^late: %z = arith.constant 0 : i8\nreturn %z : i8 }}\n"
    ).format
    assert verdict(function("src", old) + function("tgt", new)) == expected


PROGRESS = "{llvm.loop_annotation = #llvm.loop_annotation<mustProgress = true>}"
NEST = (
    "cf.br ^outer; ^outer: cf.br ^inner; ^inner: cf.cond_br %c, ^inner, ^latch {inner};"
    "^latch: cf.cond_br %c, ^outer, ^end {outer}; ^end: ; return"
)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("inner", "inner", True),
        ("inner outer", "outer", True),
        ("inner", "outer", False),
        ("outer", "inner", False),
    ],
)
def test_progress_belongs_to_the_innermost_cycle_of_its_branch(old, new, expected):
    def function(promising):
        stated = {name: PROGRESS * (name in promising) for name in ("inner", "outer")}
        return program_of("(%c: i1)", NEST.format(**stated)).entry

    assert keeps_progress_to_its_loops(function(old), function(new)) is expected


def test_an_endless_block_may_not_come_to_promise_progress():
    function = "func.func @{}() {{ cf.br ^spin\n^spin: cf.br ^spin {} }}\n".format
    old, new = sides_of(function("src", "") + function("tgt", PROGRESS))
    assert not keeps_progress_to_its_loops(old.entry, new.entry)


@pytest.mark.parametrize(
    ("name", "keywords", "expected"),
    [
        ("spirv.loop_control", "Unroll DontUnroll PeelCount PartialCount", True),
        ("spirv.loop_control", "Unroll MinIterations", False),
        ("my.control", "Unroll", False),
    ],
)
def test_only_the_loop_controls_that_steer_a_pass_are_hints(name, keywords, expected):
    assert is_hint(f"discardable.{name}", frozenset(keywords.split())) is expected
