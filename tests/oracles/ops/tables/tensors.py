"""Ops on tensors of dynamic size, and ops between vectors and tensors or memrefs.

A case takes and gives vectors, which the runner can pass. Its body puts them in the base under
test, and reads the result back one element at a time.
"""

from dataclasses import replace
from math import prod

import numpy

from tests.oracles.ops.cases import Case
from tests.oracles.ops.mlir_types import layout_of

SOURCE = "vector<3x4xi8>"
MATRIX, LIST = "tensor<?x?xi8>", "tensor<?xi8>"
BUFFER = "memref<3x4xi8>"
CONSTANTS = "; ".join(f"%c{n} = arith.constant {n} : index" for n in range(12))


def _places(type):
    return [", ".join(f"%c{n}" for n in at) for at in numpy.ndindex(layout_of(type).shape)]


def _names(prefix, type):
    return [f"%{prefix}{n}" for n in range(prod(layout_of(type).shape))]


def _read_back(op, base, vector):
    names = _names("o", vector)
    reads = (f"{n} = {op} %u[{at}] : {base}" for n, at in zip(names, _places(vector), strict=True))
    return [*reads, f"%r0 = vector.from_elements {', '.join(names)} : {vector}"]


def _case(op, operands, result, lines, domains):
    unpacked = f"{', '.join(_names('e', SOURCE))} = vector.to_elements %a0 : {SOURCE}"
    return Case(
        op,
        f"{', '.join([SOURCE, *operands])} -> {result}",
        body="; ".join([CONSTANTS, unpacked, *lines]),
        domains={n: values for n, values in enumerate(domains, 1) if values},
    )


def on_tensor(op, operands, result, body, *domains, made=None):
    """`%t` is a 3x4 tensor of dynamic type. The body gives `%r0`, or `%u` of the type `made`."""
    lines = [
        f"%s = tensor.from_elements {', '.join(_names('e', SOURCE))} : tensor<3x4xi8>",
        f"%t = tensor.cast %s : tensor<3x4xi8> to {MATRIX}",
        body,
        *(_read_back("tensor.extract", made, result) if made else ()),
    ]
    return _case(op, operands, result, lines, domains)


def on_memref(op, operands, result, body, *domains):
    """`%u` is a 3x4 buffer. Without a result, the case gives what the body leaves there."""
    elements = zip(_names("e", SOURCE), _places(SOURCE), strict=True)
    lines = [
        f"%u = memref.alloca() : {BUFFER}",
        *(f"memref.store {name}, %u[{at}] : {BUFFER}" for name, at in elements),
        body,
        *(() if result else _read_back("memref.load", BUFFER, SOURCE)),
    ]
    return _case(op, operands, result or SOURCE, lines, domains)


def _region(value, *lines):
    return "; ".join(["{ ^bb0(%i: index, %j: index):", *lines, f"tensor.yield {value} : i8", "}"])


_FLAT = f"%f = tensor.collapse_shape %t [[0, 1]] : {MATRIX} into {LIST}"
_TURNED = (
    "%u = tensor.generate %c4, %c3 "
    f"{_region('%x', f'%x = tensor.extract %t[%j, %i] : {MATRIX}')} : {MATRIX}"
)
_TWO = ["index", "index"]

TENSORS = [
    on_tensor("tensor.rank", [], "index", f"%r0 = tensor.rank %t : {MATRIX}"),
    on_tensor(
        "tensor.empty",
        ["index"],
        "index",
        f"%u = tensor.empty(%c2, %a1) : {MATRIX}; %r0 = tensor.dim %u, %c1 : {MATRIX}",
        range(9),
    ),
    on_tensor(
        "tensor.splat", [], "vector<2xi8>", f"%u = tensor.splat %e3[%c2] : {LIST}", made=LIST
    ),
    on_tensor(
        "tensor.insert",
        ["i8", *_TWO],
        SOURCE,
        f"%u = tensor.insert %a1 into %t[%a2, %a3] : {MATRIX}",
        *((), range(3), range(4)),
        made=MATRIX,
    ),
    on_tensor(
        "tensor.extract_slice",
        _TWO,
        "vector<2x2xi8>",
        f"%u = tensor.extract_slice %t[%a1, 1] [%c2, %c2] [1, %a2] : {MATRIX} to {MATRIX}",
        *(range(2), (-1, 1, 2)),
        made=MATRIX,
    ),
    on_tensor(
        "tensor.extract_slice",
        ["index"],
        "vector<3xi8>",
        f"%u = tensor.extract_slice %t[0, %a1] [%c3, 1] [1, 1] : {MATRIX} to {LIST}",
        range(4),
        made=LIST,
    ),
    on_tensor(
        "tensor.insert_slice",
        ["i8", *_TWO],
        SOURCE,
        "%p = tensor.from_elements %a1, %e0 : tensor<2xi8>; "
        f"%u = tensor.insert_slice %p into %t[%a2, 1] [1, 2] [1, %a3] : tensor<2xi8> into {MATRIX}",
        *((), range(3), (-1, 1, 2)),
        made=MATRIX,
    ),
    on_tensor(
        "tensor.pad",
        ["i8", "index"],
        "vector<4x6xi8>",
        f"%h = arith.subi %c2, %a2 : index; %u = tensor.pad %t nofold low[1, %a2] high[0, %h] "
        f"{_region('%a1')} : {MATRIX} to {MATRIX}",
        *((), range(3)),
        made=MATRIX,
    ),
    *(
        on_tensor(op, [], "vector<4x3xi8>", _TURNED, made=MATRIX)
        for op in ("tensor.generate", "tensor.yield")
    ),
    on_tensor(
        "tensor.concat",
        ["i8"],
        "vector<3x9xi8>",
        f"%p = tensor.splat %a1[%c3, %c1] : {MATRIX}; "
        f"%u = tensor.concat dim(1) %t, %p, %t : ({MATRIX}, {MATRIX}, {MATRIX}) -> {MATRIX}",
        made=MATRIX,
    ),
    replace(
        on_tensor(
            "tensor.parallel_insert_slice",
            [],
            SOURCE,
            f"%u = scf.forall (%i) in (3) shared_outs(%o = %t) -> ({MATRIX}) {{; "
            "%j = arith.subi %c2, %i : index; "
            f"%p = tensor.extract_slice %t[%j, 0] [1, 4] [1, 1] : {MATRIX} to tensor<4xi8>; "
            "scf.forall.in_parallel {; tensor.parallel_insert_slice %p into %o[%i, 0] [1, 4] [1, 1]"
            f" : tensor<4xi8> into {MATRIX}; }}; }}",
            made=MATRIX,
        ),
        reference=lambda rows: [*rows[8:], *rows[4:8], *rows[:4]],
    ),
    on_tensor("tensor.collapse_shape", [], "vector<12xi8>", _FLAT.replace("%f", "%u"), made=LIST),
    on_tensor(
        "tensor.expand_shape",
        [],
        "vector<2x6xi8>",
        f"{_FLAT}; %u = tensor.expand_shape %f [[0, 1]] output_shape [%c2, 6] : "
        f"{LIST} into tensor<?x6xi8>",
        made="tensor<?x6xi8>",
    ),
    replace(
        on_tensor(
            "tensor.reshape",
            [],
            "vector<6x2xi8>",
            "%n = tensor.from_elements %c6, %c2 : tensor<2xindex>; "
            f"%u = tensor.reshape %t(%n) : ({MATRIX}, tensor<2xindex>) -> {MATRIX}",
            made=MATRIX,
        ),
        reference=list,
    ),
    Case("tensor.bitcast", "tensor<2xf32> -> tensor<2xi32>", reference=list, on_bits=True),
]

_TRANSPOSED = "permutation_map = affine_map<(d0, d1) -> (d1, d0)>"
_BROADCAST = "in_bounds = [true, false], permutation_map = affine_map<(d0, d1) -> (0, d0)>"
_STARTS = range(4), range(6)
_BLOCK, _MASK = "vector<3x2xi8>", "vector<2x3xi1>"
_ROW, _BITS, _OFFSETS = "vector<4xi8>", "vector<4xi1>", "vector<4xi32>"
_ROW_STARTS = range(3), range(-1, 4)
_READ = f"vector.transfer_read %u[%a1, %a2], %a3, %a4 {{{_TRANSPOSED}}} : {BUFFER}, {_BLOCK}"
_WRITE = f"vector.transfer_write %a3, %u[%a1, %a2], %a4 {{{_TRANSPOSED}}} : {_BLOCK}, {BUFFER}"
_ROW_TYPES = f"{BUFFER}, {_BITS}, {_ROW}"
_GATHER_TYPES = f"{BUFFER}, {_OFFSETS}, {_BITS}, {_ROW}"


def _in_tensor(text):
    return text.replace("%u[", "%t[").replace(BUFFER, MATRIX)


TRANSFERS = [
    on_memref("vector.transfer_read", [*_TWO, "i8", _MASK], _BLOCK, f"%r0 = {_READ}", *_STARTS),
    on_tensor(
        "vector.transfer_read", [*_TWO, "i8", _MASK], _BLOCK, f"%r0 = {_in_tensor(_READ)}", *_STARTS
    ),
    on_memref(
        "vector.transfer_read",
        [*_TWO, "i8"],
        _BLOCK,
        f"%r0 = vector.transfer_read %u[%a1, %a2], %a3 {{{_BROADCAST}}} : {BUFFER}, {_BLOCK}",
        *(range(4), range(4)),
    ),
    on_memref("vector.transfer_write", [*_TWO, _BLOCK, _MASK], None, _WRITE, *_STARTS),
    on_tensor(
        "vector.transfer_write",
        [*_TWO, _BLOCK, _MASK],
        SOURCE,
        f"%u = {_in_tensor(_WRITE)}",
        *_STARTS,
        made=MATRIX,
    ),
    on_memref(
        "vector.load",
        _TWO,
        "vector<2xi8>",
        f"%r0 = vector.load %u[%a1, %a2] {{nontemporal = true}} : {BUFFER}, vector<2xi8>",
        *(range(3), range(3)),
    ),
    on_memref(
        "vector.store",
        [*_TWO, "vector<2xi8>"],
        None,
        f"vector.store %a3, %u[%a1, %a2] {{nontemporal = true}} : {BUFFER}, vector<2xi8>",
        *(range(3), range(3)),
    ),
    *(
        on_memref(
            f"vector.{name}",
            [*_TWO, _BITS, _ROW],
            _ROW,
            f"%r0 = vector.{name} %u[%a1, %a2], %a3, %a4 : {_ROW_TYPES} into {_ROW}",
            *_ROW_STARTS,
        )
        for name in ("maskedload", "expandload")
    ),
    *(
        on_memref(
            f"vector.{name}",
            [*_TWO, _BITS, _ROW],
            None,
            f"vector.{name} %u[%a1, %a2], %a3, %a4 : {_ROW_TYPES}",
            *_ROW_STARTS,
        )
        for name in ("maskedstore", "compressstore")
    ),
    on_memref(
        "vector.gather",
        ["index", _OFFSETS, _BITS, _ROW],
        _ROW,
        f"%r0 = vector.gather %u[%a1, %c1] [%a2], %a3, %a4 : {_GATHER_TYPES} into {_ROW}",
        *(range(3), range(-1, 3)),
    ),
    on_memref(
        "vector.scatter",
        ["index", _OFFSETS, _BITS, _ROW],
        None,
        f"vector.scatter %u[%a1, %c1] [%a2], %a3, %a4 : {_GATHER_TYPES}",
        *(range(3), range(-1, 3)),
    ),
    on_memref(
        "vector.type_cast",
        [],
        SOURCE,
        f"%v = vector.type_cast %u : {BUFFER} to memref<{SOURCE}>; "
        f"%r0 = memref.load %v[] : memref<{SOURCE}>",
    ),
]
