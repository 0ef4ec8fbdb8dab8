import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rewrites.claim import BadInput, Claim, Verdict
from rewrites.files.claims import claims_in_file, claims_in_text
from semantics.readings import Switch


def function(name, type="i8", op="arith.addi"):
    body = f"  %r = {op} %x, %x : {type}\n  return %r : {type}\n"
    return f"func.func @{name}(%x: {type}) -> {type} {{\n{body}}}\n"


def pair(suffix="", **parts):
    return function(f"src{suffix}", **parts) + function(f"tgt{suffix}", **parts)


def read(text):
    return list(claims_in_text(text, "f.mlir"))


def test_pairs_suffixes_and_chunks():
    claims = read(pair() + pair("_b") + "// -----\n" + pair())
    assert [(c.name, c.location.line) for c in claims] == [("src", 1), ("src_b", 9), ("src", 18)]
    listing = claims[2].pairs[0].target_listing
    assert (listing.text + "\n", listing.first_line) == (function("tgt"), 22)


def test_valid_mlir_without_a_pair_has_no_claims():
    assert read(function("other")) == []


def test_hash_depends_on_the_source_alone():
    [plain] = read(pair())
    [moved] = read(function("other") + pair().replace("%x", "%renamed"))
    [other] = read(function("src", op="arith.muli") + function("tgt"))
    assert plain.source_hash == moved.source_hash != other.source_hash


def test_standalone_keeps_aliases_and_callees():
    caller = """func.func @src_b(%x: !T) -> !T {
      %r = call @src_helper(%x) : (!T) -> !T
      return %r : !T
    }
    """
    text = "// EXPECT: proved\n!T = i8\n" + function("src_helper") + caller + function("tgt_b")
    original = read(text + pair("_c"))[0].pairs[0]
    [again] = read(original.standalone)
    assert (again.name, again.expect) == ("src", None)
    assert again.pairs[0].source.callees == original.source.callees
    assert again.pairs[0].target.entry.body == original.target.entry.body


def test_directives():
    [claim] = read(
        "// EXPECT: refuted\n// WHY: two\n// WHY: lines\n// SUBGROUP-SIZE: 8\n"
        "// READING: nans-equal, no-spirv-poison\n" + pair()
    )
    assert (claim.expect, claim.why, claim.subgroup_sizes) == (Verdict.REFUTED, "two lines", (8,))
    assert claim.switches == {Switch.NANS_EQUAL: True, Switch.SPIRV_POISON: False}


@pytest.mark.parametrize(
    ("header", "middle", "expected"),
    [
        ("// WHY: a\n", "", ["a", "a", "a"]),
        ("// WHY: a\n", "// WHY: b\n", ["a", "b", ""]),
        ("// WHY: a\n\n", "// WHY: b\n", ["a", "b", "a"]),
        ("", "// WHY: b\n", ["", "b", ""]),
    ],
)
def test_scope_of_directives(header, middle, expected):
    assert [c.why for c in read(header + pair("1") + middle + pair("2") + pair("3"))] == expected


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (" \n", 1, "empty"),
        ("ML\0\0", 1, "binary"),
        ("\nnonsense", 2, "nonsense"),
        (function("src"), 1, "no matching @tgt"),
        (function("tgt2"), 1, "no matching @src2"),
        (function("src") + function("tgt", "i16"), 5, "signatures differ"),
        (function("src") + "func.func private @tgt(i8) -> i8", 5, "no body"),
        (pair(type="f32"), 2, "must be signless"),
        ("// EXPECT: true\n" + pair(), 1, "unknown EXPECT value 'true'"),
        ("// EXPECT: proved\n// EXPECT: refuted\n" + pair(), 2, "two different"),
        ("\n// READING: nope\n" + pair() + pair("2"), 2, "nans-equal"),
        ("// SUBGROUP-SIZE: 48\n" + pair(), 1, "power of two"),
        ("// SUBGROUP-SIZE: 256\n" + pair(), 1, "power of two"),
        (pair(type="i1000000"), 1, "wider than the limit"),
        ("\n#a = " + "[" * 100_000, 2, "nest deeper"),
        ("#a0 = 1\n" + "".join(f"#a{n + 1} = [#a{n}, #a{n}] \n" for n in range(50)), 21, "MiB"),
        ("#a = affine_map<(d) -> (" + "- " * 100_000 + "d)>", 1, "nest deeper"),
        ("loc(\n" + pair(), 1, "loc"),
        (" " * 2**24 + "x", 1, "16 MiB"),
    ],
    ids=lambda value: str(value)[:20].replace("\0", ""),
)
def test_bad_input(text, line, words):
    [bad] = read(text)
    assert bad.location.line == line
    assert words in bad.message


def test_a_bad_pair_or_chunk_loses_no_other():
    broken = "// EXPECT: refuted\n" + function("src2", op="arith.nope") + function("tgt2")
    found = read("oops\n// -----\n" + pair("1") + broken + pair("3"))
    assert [each.location.line for each in found if isinstance(each, BadInput)] == [1, 13]
    claims = [(each.name, each.expect) for each in found if isinstance(each, Claim)]
    assert claims == [("src1", None), ("src3", None)]


def test_files_as_editors_save_them(tmp_path):
    text, path = "// WHY: café\n" + pair() + "// -----\n" + pair(), tmp_path / "f.mlir"
    path.write_text(text, encoding="utf-8")
    clean = list(claims_in_file(path))
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert list(claims_in_file(path)) == clean
    path.write_text(text, encoding="utf-16")
    assert "not UTF-8" in next(claims_in_file(path)).message
    assert "No such file" in next(claims_in_file(tmp_path / "missing.mlir")).message


KEYWORDS = ["EXPECT", "WHY", "READING", "SUBGROUP-SIZE", "FORALL", "WAIVE"]
WORDS = ["!T in ", "arith.addi in ", "i1", "i8", "..", ",", "<", ">", '"', "no-", "32", "proved"]
VALUES = st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=6).map("".join)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.lists(st.tuples(st.sampled_from(KEYWORDS), VALUES), max_size=3))
def test_any_directive_gives_a_claim_or_a_located_error(lines):
    text = "".join(f"// {key}: {value}\n" for key, value in lines) + "!T = i8\n" + pair(type="!T")
    found = read(text)
    assert found
    assert all(1 <= each.location.line <= len(text.splitlines()) for each in found)


@pytest.mark.parametrize(
    ("comment", "meant"),
    [
        ("FORALL !T in i1..i8", "FORALL"),
        ("forall: arith.addi in arith.muli", "FORALL"),
        ("EXPECTED: refuted", "EXPECT"),
        ("for-all: !T in i1..i8", "FORALL"),
        ("for_all !T in i1..i8", "FORALL"),
        ("FORAL: !T in i1..i8", "FORALL"),
        ("EXPCT: refuted", "EXPECT"),
        ("SUBGROUP-SZE: 32", "SUBGROUP-SIZE"),
        ("RESULT: refuted", None),
        ("subgroup size 32", None),
        ("READINGS: nans-equal", "READING"),
        ("SUBGROUP_SIZE: 32", "SUBGROUP-SIZE"),
        ("for all x in the range, expected: 5", None),
        ("expected: proved by hand", None),
    ],
)
def test_a_misspelt_directive_is_not_taken_for_a_comment(comment, meant):
    *errors, claim = read(f"\n// {comment}\n{pair()}")
    wanted = [f"f.mlir:2: this directive is misspelt; write `// {meant}: ...`"] if meant else []
    assert (list(map(str, errors)), claim.name) == (wanted, "src")


def test_an_expectation_of_no_pair_is_an_error():
    bad, claim = read(f"\n// EXPECT: refuted\n{function('source')}// -----\n{pair()}")
    assert (str(bad), claim.name) == ("f.mlir:2: this EXPECT has no @src and @tgt pair", "src")


def test_a_patch_is_sent_to_review():
    (bad,) = read("--- a/f.mlir\n+++ b/f.mlir\n@@ -1 +1,2 @@\n+// -----\n")
    assert "mlir-refine review" in bad.message
