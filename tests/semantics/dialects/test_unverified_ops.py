"""Tensor and vector ops that the bundled MLIR rejects, as a laxer verifier would pass them on."""

import pytest

from proofs.prover import decide
from proofs.settings import Settings
from rewrites.claim import Pair
from rewrites.mlir import bundled
from rewrites.mlir.module import Module
from rewrites.text import Chunk
from tests.semantics.tables import text_of

V, T, B, BITS = "vector<2xi8>", "tensor<4xi8>", "memref<4xi8>", "vector<2xi1>"
READ = f"vector.transfer_read %t[%c0], %c7_i8 : {T}, {V}"
MAPS = "affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>"
DOT = (
    f'vector.contract {{indexing_maps = [{MAPS}], iterator_types = ["reduction"]}} '
    f"%v, %v, %c7_i8 : {V}, {V} into i8"
)


def decision_after(text, *edits):
    """Each edit replaces words in the generic form, once MLIR has verified it."""
    module = bundled.read(Chunk(text, "test.mlir"))
    generic = module.generic
    for old, new in edits:
        assert old in generic
        generic = generic.replace(old, new)
    edited = Module(module.outline, generic, bundled.knows_dialect)
    source, target = edited.definitions
    return decide(Pair(source.program, target.program), Settings(timeout=60))


REFUSED = {
    "a slice of another size": (
        f"tensor.extract_slice %t[0] [2] [1] : {T} to tensor<2xi8>",
        ("tensor<2xi8>", "tensor<i8>"),
        "tensor<i8> in tensor.extract_slice",
    ),
    "a parallel insertion without a loop": (
        f"tensor.insert_slice %t into %t[0] [4] [1] : {T} into {T}",
        ("tensor.insert_slice", "tensor.parallel_insert_slice"),
        "outside scf.forall",
    ),
    "an element for a row": (
        "vector.extract %g[0] : vector<1xi8> from vector<2x1xi8>",
        ("-> vector<1xi8>", "-> i8"),
        "another shape than the part",
    ),
    "a passthru around a write": (
        f"vector.mask %m, %v {{ {READ} }} : {BITS} -> {V}",
        ("vector.transfer_read", "vector.transfer_write"),
        "with a passthru around vector.transfer_write",
    ),
    "a mask of another length": (
        f"vector.transfer_read %t[%c0], %c7_i8, %m : {T}, {V}",
        (BITS, "vector<3xi1>"),
        "a mask of another shape",
    ),
    "a permutation that is no map": (
        READ,
        ("affine_map<(d0) -> (d0)>", "unit"),
        "permutation_map of vector.transfer_read",
    ),
    "a contraction that computes an index": (
        DOT,
        ("(d0) -> (d0)", "(d0) -> (d0 floordiv 2)"),
        "indexing_maps of vector.contract",
    ),
    "an unranked memref": (
        f"vector.load %b[%c0] : {B}, {V}",
        (B, "memref<*xi8>"),
        "memref<*xi8> in vector.load",
    ),
    "a masked load of vectors": (
        f"vector.maskedload %b[%c0], %m, %v : {B}, {BITS}, {V} into {V}",
        (B, f"memref<4x{V}>"),
        f"type {V}",
    ),
}


@pytest.mark.parametrize(("op", "edit", "words"), REFUSED.values(), ids=REFUSED)
def test_it_is_refused(op, edit, words):
    signature = f"(%t: {T}, %v: {V}, %m: {BITS}, %g: vector<2x1xi8>, %b: {B})"
    found = decision_after(text_of(signature, f"%x = {op}; return", "return"), edit)
    assert found.verdict == "unsupported"
    assert words in found.reason


def test_a_transfer_without_in_bounds_promises_nothing():
    past_the_end = f"%t = constant [1, 2, 3, 4] : {T}; {READ.replace('%c0', '%c3')}"
    text = text_of(f"() -> {V}", "[4, 7]", past_the_end)
    assert decision_after(text, ("in_bounds = [false], ", "")).verdict == "proved"


def test_an_iterator_that_no_operand_follows_takes_one_step():
    text = text_of("() -> i8", "20", f"%v = constant [2, 3] : {V}; {DOT}")
    kind = "#vector.iterator_type<reduction>"
    found = decision_after(text, ("(d0) ->", "(d0, d1) ->"), (kind, f"{kind}, {kind}"))
    assert found.verdict == "proved"
