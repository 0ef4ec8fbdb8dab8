"""The rows of the tables, and the cases that they stand for."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from random import Random

from tests.oracles.ops.size import IS_LONG

_STRUCTS = {"llvm": "llvm.extractvalue %r[{}]", "spirv": "spirv.CompositeExtract %r[{} : i32]"}


@dataclass(frozen=True, eq=False)
class Case:
    """A function body from %a0, %a1... to %r0, %r1..., which is there to test the op."""

    op: str
    signature: str
    attributes: str = ""
    body: str = ""  # by default the op alone
    helpers: str = ""  # the functions that the body calls
    domains: Mapping[int, Sequence[int]] = field(default_factory=dict)  # the values of an operand
    reference: Callable | None = None  # on Python's integers and MPFR's numbers
    on_bits: bool = False  # the reference takes and gives floats as their bits
    rounding: str = "nearest"
    ufunc: Callable | None = None  # on arrays of ml_dtypes
    needs_24: bool = False  # MLIR 22 lacks the op or an attribute, and would not say so
    runs: bool = True
    exhaustive: bool = False  # however many inputs it has

    def __str__(self):
        return f"{self.op} {{{self.attributes}}} : {self.signature}".replace(" {}", "")

    @property
    def operands(self):
        return self.signature.partition("->")[0].replace(",", " ").split()

    @property
    def results(self):
        return self.signature.partition("->")[2].replace(",", " ").split()

    @property
    def is_relaxed(self):
        return bool(re.search("<(reassoc|arcp|afn|fast)>", self.attributes))

    @property
    def code(self):
        if self.body:
            return self.body.replace("; ", "\n")
        dialect, types = self.op.partition(".")[0], ", ".join(self.results)
        arguments = ", ".join(f"%a{n}" for n in range(len(self.operands)))
        attributes = f"{{{self.attributes}}}"
        if dialect == "llvm" and self.attributes:  # some of its properties are no attributes
            attributes = f"<{attributes}>"
        applied = f'"{self.op}"({arguments}) {attributes} : ({", ".join(self.operands)})'
        if len(self.results) == 1 or dialect not in _STRUCTS:
            return f"{self.result_names} = {applied} -> ({types})"
        struct = f"!{dialect}.struct<({types})>"
        members = (
            f"%r{n} = {_STRUCTS[dialect].format(n)} : {struct}" for n in range(len(self.results))
        )
        return "\n".join([f"%r = {applied} -> {struct}", *members])

    @property
    def result_names(self):
        return ", ".join(f"%r{n}" for n in range(len(self.results)))

    def function(self, name, definitions=None):
        """The operands are its arguments, unless there are `definitions` for them."""
        arguments = [] if definitions else [f"%a{n}: {t}" for n, t in enumerate(self.operands)]
        types = ", ".join(self.results)
        return (
            f"func.func @{name}({', '.join(arguments)}) -> ({types}) {{\n{definitions or ''}\n"
            f"{self.code}\nreturn {self.result_names} : {types}\n}}\n"
        )


def each(signature, types):
    """The signature at each type `T`, or at each pair of types `T` and `U`."""
    pairs = [(type, type) if isinstance(type, str) else type for type in types]
    return [
        re.sub(
            r"(?<![A-Z])[TU](?![A-Za-z])", lambda name, pair=pair: pair[name[0] == "U"], signature
        )
        for pair in pairs
    ]


def ops(names, signatures, reference=None, *, variants=("",), fastmath="", **options):
    """Cases for ops that share signatures, variants of their attributes, and a reference.

    The long size takes every variant at every signature, and each fast-math flag at the first. The
    quick size takes every variant and one flag at the first signature, and one seeded pair besides.
    """
    signatures = [signatures] if isinstance(signatures, str) else signatures
    cases = []
    for name in names.split():
        random = Random(f"{name} {variants} {options.get('rounding')}")
        chosen = list(product(signatures, variants))
        if not IS_LONG:
            others = chosen[len(variants) :]
            chosen = chosen[: len(variants)] + random.sample(others, min(len(others), 1))
        if fastmath:
            flags = ("nnan", "ninf", "nsz", "contract", "reassoc", "arcp", "afn", "fast")
            for flag in flags if IS_LONG else random.sample(flags[:4], 1):
                attributes = filter(None, (random.choice(variants), fastmath.format(flag)))
                chosen.append((signatures[0], ", ".join(attributes)))
        cases += [Case(name, *pair, reference=reference, **options) for pair in chosen]
    return cases


def program(op, signature, body, *, types=("",), **options):
    """Cases with a body of their own, in which `; ` ends a line, at each type `T`."""
    case = Case(op, signature, body=body, **options)
    return [
        replace(case, signature=typed_signature, body=typed_body)
        for typed_signature, typed_body in zip(
            each(signature, types), each(body, types), strict=True
        )
    ][: None if IS_LONG else 2]


def named(prefix, names):
    return " ".join(prefix + name for name in names.split())


def programs(names, *arguments, **options):
    return [case for name in names.split() for case in program(name, *arguments, **options)]
