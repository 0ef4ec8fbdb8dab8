"""`ops(elementwise, pure, ...)`: a FORALL over every supported op with those properties."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rewrites.mlir.dialects import has_elementwise_trait
from rewrites.mlir.lexing import split_commas
from rewrites.text import InputError

_INTEGER_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
_RELATIONS = ("eq", "gt", "ge", "lt", "le", "ne")
_FLOAT_PREDICATES = (
    *("false", *(f"o{relation}" for relation in _RELATIONS), "ord"),
    *(*(f"u{relation}" for relation in _RELATIONS), "uno", "true"),
)
_REDUCTIONS = (
    *("add", "mul", "and", "or", "xor", "minsi", "minui", "maxsi", "maxui"),
    *("minnumf", "maxnumf", "minimumf", "maximumf"),
)


def _numbered(attribute: str, keywords: tuple[str, ...]) -> dict[str, str]:
    return {keyword: f"{attribute} = {number} : i64" for number, keyword in enumerate(keywords)}


def _named(attribute: str, enum: str, keywords: tuple[str, ...]) -> dict[str, str]:
    return {keyword: f"{attribute} = #{enum}<{keyword}>" for keyword in keywords}


def _either(attribute: str) -> dict[str, str]:
    return {"": f"{attribute} = false", attribute: f"{attribute} = true"}


# An op that cannot be written without some attribute is tried with each value of it.
_VARIANTS = {
    "arith.cmpi": _numbered("predicate", _INTEGER_PREDICATES),
    "arith.cmpf": _numbered("predicate", _FLOAT_PREDICATES),
    "llvm.icmp": _numbered("predicate", _INTEGER_PREDICATES),
    "llvm.fcmp": _numbered("predicate", _FLOAT_PREDICATES),
    "llvm.intr.abs": _either("is_int_min_poison"),
    "llvm.intr.ctlz": _either("is_zero_poison"),
    "llvm.intr.cttz": _either("is_zero_poison"),
    "index.cmp": _named("pred", "index.cmp_predicate", _INTEGER_PREDICATES),
    "gpu.shuffle": _named("mode", "gpu.shuffle_mode", ("xor", "up", "down", "idx")),
    "gpu.subgroup_reduce": _named("op", "gpu.all_reduce_op", _REDUCTIONS),
    "gpu.subgroup_broadcast": _named(
        "broadcast_type", "gpu.broadcast", ("first_active_lane", "specific_lane")
    ),
    "vector.reduction": _named("kind", "vector.kind", _REDUCTIONS),
}
# MLIR's verifier crashes on these when they are ill-typed, so a range cannot try them.
_UNTRIABLE = frozenset({"llvm.intr.vector.interleave2"})
# These are ours, so no pattern meets them and MLIR would accept them at any type.
_OWN_DIALECTS = frozenset({"gcn", "refine"})


def numbered_cases(op_name: str, attribute: str) -> dict[str, str]:
    """The values of an enum that generic form prints as a number, by their keywords."""
    cases = (
        (keyword, text.partition(" = ")) for keyword, text in _VARIANTS.get(op_name, {}).items()
    )
    return {
        keyword: value for keyword, (name, _, value) in cases if name == attribute and ":" in value
    }


@dataclass(frozen=True)
class Candidate:
    name: str
    keyword: str = ""
    properties: str = ""

    def __str__(self) -> str:
        return f"{self.name} {self.keyword}".strip()


@dataclass(frozen=True)
class OpRange:
    elementwise: bool = False
    pure: bool = False  # depends on the operands too, so it is asked of each instance
    arity: int | None = None
    dialects: frozenset[str] = frozenset()

    def candidates(self, operands: int) -> Iterator[Candidate]:
        """The ops that might stand in a place with so many operands."""
        from semantics.execution.registry import (
            builtin_registry,  # loads the solver, which reading seldom needs
        )

        if self.arity not in (None, operands):
            raise InputError(f"arity={self.arity}, but the op to replace has {operands} operands")
        for name, op in sorted(builtin_registry().ops.items()):
            if op.arity in (None, operands) and self._admits(name) and name not in _UNTRIABLE:
                for keyword, properties in _VARIANTS.get(name, {"": ""}).items():
                    yield Candidate(name, keyword, properties)

    def _admits(self, name: str) -> bool:
        dialect = name.partition(".")[0]
        is_wanted = dialect in self.dialects if self.dialects else dialect not in _OWN_DIALECTS
        return is_wanted and (has_elementwise_trait(name) or not self.elementwise)


def parse_op_range(text: str) -> OpRange | None:
    if not (match := re.fullmatch(r"ops\s*\((.*)\)", text)):
        return None
    words = [re.sub(r"\s*=\s*", "=", word) for word in split_commas(match[1])]
    for word in words:
        if not re.fullmatch(r"elementwise|pure|arity=[0-9]{1,3}|dialect=\w+", word):
            raise InputError(
                f"unknown property {word!r}; use elementwise, pure, arity=N or dialect=NAME"
            )
    arities = {int(word.removeprefix("arity=")) for word in words if word.startswith("arity=")}
    if len(arities) > 1:
        raise InputError("an op has only one arity")
    dialects = (word.removeprefix("dialect=") for word in words if word.startswith("dialect="))
    return OpRange(
        "elementwise" in words, "pure" in words, min(arities, default=None), frozenset(dialects)
    )
