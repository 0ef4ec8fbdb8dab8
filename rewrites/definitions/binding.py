"""Gives each defined op of a pair its body, so that the prover needs only the IR and a registry."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import filterfalse

from rewrites.claim import Pair
from rewrites.definitions.library import BadDefinition, FunctionDefinition, Library, PureOp, Synonym
from rewrites.definitions.meanings import is_checked_by_mlir, meanings_of
from rewrites.mlir.attributes import entries
from rewrites.mlir.lexing import closing, split_commas
from rewrites.mlir.ops import CALLS
from semantics.errors import Unsupported
from semantics.execution.defined import body_name
from semantics.execution.registry import Registry, builtin_registry
from semantics.execution.support import KERNEL
from semantics.ir import DISCARDABLE, Attributes, Function, Op, Program, Region
from semantics.ir.arguments import CONSTANT, NOUNDEF, UNIFORM
from semantics.ir.flags import flags_of
from semantics.readings import Assumption

# A synonym of one of these keeps its name in reports, and runs as a call. Any other op takes its
# synonym's place, since it may depend on the function around it, as `memref.alloca` does.
_SELF_CONTAINED = ("arith.", "math.", "index.")


@dataclass(frozen=True)
class Bound:
    pair: Pair
    registry: Registry
    assumptions: tuple[Assumption, ...] = ()  # one for each definition in use


def bind(pair: Pair, library: Library) -> Bound:
    """Raises Unsupported for an op that its definition does not fit."""
    builtin = builtin_registry()
    names = {op.name for side in (pair.source, pair.target) for op in side.ops()}
    if not library and all(name in builtin.ops or name.startswith("refine.") for name in names):
        return Bound(pair, builtin)  # which spares the search for installed plugins
    try:
        binder = _Binder(library)
    except BadDefinition as error:  # in an installed plugin; the others were checked when read
        raise Unsupported("definition", f"({error.message})", error.location) from None
    pair = replace(pair, source=binder.program(pair.source), target=binder.program(pair.target))
    return Bound(pair, binder.registry, tuple(binder.assumptions))


class _Binder:
    def __init__(self, library: Library) -> None:
        meanings = meanings_of(library)
        self.registry = meanings.registry
        # The meanings may have been made for an equal library, from another file.
        self._places = meanings.places | {each.op: each.location for each in library.definitions}
        self.assumptions: dict[Assumption, None] = {}
        self._library = library
        self._bodies: dict[str, Function] = {}

    def program(self, program: Program) -> Program:
        if not (self._places or self._library.inert):
            return program
        self._bodies = {}
        callees = {name: self._function(callee, {}) for name, callee in program.callees.items()}
        entry = self._function(program.entry, {})
        for name in callees.keys() & self._bodies.keys():
            if callees[name] != self._bodies[name]:
                clash = f"@{name}, which a definition declares differently"
                raise Unsupported("function", clash, callees[name].location)
        return replace(program, entry=entry, callees=callees | self._bodies)

    def _function(self, function: Function, renamed: Mapping[str, str]) -> Function:
        """The helpers of a definition are `renamed`, to keep them apart from the pair's callees."""
        read = {NOUNDEF, UNIFORM, CONSTANT, *KERNEL, *builtin_registry().function_attributes}
        effective = partial(self._effective, owner=function.kind, is_read=read.__contains__)
        return replace(
            function,
            attributes=effective(function.attributes),
            argument_attributes=tuple(map(effective, function.argument_attributes)),
            result_attributes=tuple(map(effective, function.result_attributes)),
            body=self._region(function.body, renamed),
        )

    def _region(self, region: Region, renamed: Mapping[str, str]) -> Region:
        return tuple(replace(b, ops=tuple(self._op(op, renamed) for op in b.ops)) for b in region)

    def _op(self, op: Op, renamed: Mapping[str, str]) -> Op:
        op = self._without_inert(op)
        attributes = op.attributes
        if op.name in CALLS and (callee := renamed.get(str(attributes.get("callee")))):
            attributes = {**attributes, "callee": callee}
        regions = tuple(self._region(region, renamed) for region in op.regions)
        op = replace(op, attributes=attributes, regions=regions)
        if op.name not in self._places:
            return op
        for name in op.name, *(each.op for each in self._library.reached_from([op.name])):
            meaning = f"The one at {self._places[name]}."
            self.assumptions[Assumption(f"definition of {name}", meaning)] = None
        if self.registry.ops[op.name].arity not in (None, len(op.operands)):
            raise Unsupported("op", f"{op.name} with {len(op.operands)} operands", op.location)
        return self._with_body(replace(op, registered=True))

    def _with_body(self, op: Op) -> Op:
        """The op, without the attributes that its definition reads."""
        from rewrites.definitions import instances  # slow to import, and few pairs need it

        match self._library.behind(op.name):
            case FunctionDefinition() as definition:
                body, op = instances.instance_of(definition, op)
            case Synonym() as synonym if is_checked_by_mlir(synonym):
                body = instances.instance_of_synonym(synonym, op, _printed_attributes(op))
                if not synonym.meaning.startswith(_SELF_CONTAINED):
                    meant = body.entry.body[0].ops[0]
                    return replace(
                        meant, operands=op.operands, results=op.results, location=op.location
                    )
                op = replace(op, attributes={})
            case PureOp():
                return replace(op, attributes={})
            case _:  # a plugin's
                plain = {name.removeprefix(DISCARDABLE): v for name, v in op.attributes.items()}
                is_unambiguous = len(plain) == len(op.attributes)
                return replace(op, attributes=plain) if is_unambiguous else op
        if body.globals:
            raise Unsupported("op", f"{op.name}, whose definition uses a global", op.location)
        if (name := body_name(op)) not in self._bodies:
            # A declaration keeps its name, which says what it is.
            renamed = {old: f"{name} {old}" for old, callee in body.callees.items() if callee.body}
            renamed[body.entry.name] = name
            for helper in (body.entry, *body.callees.values()):
                new = renamed.get(helper.name, helper.name)
                self._bodies[new] = replace(self._function(helper, renamed), name=new)
        return op

    def _without_inert(self, op: Op) -> Op:
        kept = self._effective(op.attributes, op.name, partial(_is_read_by, op))
        gone = _plain_names(op.attributes) - _plain_names(kept)
        printed = _printed_without(op.printed_attributes, gone)
        return replace(op, attributes=kept, printed_attributes=printed)

    def _effective(
        self, attributes: Attributes, owner: str, is_read: Callable[[str], bool]
    ) -> Attributes:
        """An attribute that has a built-in meaning is never inert."""
        kept = dict(attributes)
        for inert in self._library.inert if attributes else ():
            names = {inert.name, DISCARDABLE + inert.name} & kept.keys()
            for name in filterfalse(is_read, names) if inert.owner in ("", owner) else ():
                meaning = f"It has no effect, as {inert.location} says."
                self.assumptions[Assumption(f"definition of {inert.name}", meaning)] = None
                del kept[name]
        return kept


def _is_read_by(op: Op, name: str) -> bool:
    semantics = builtin_registry().ops.get(op.name)
    if semantics is None:
        return False
    flags = flags_of(replace(op, attributes={name: op.attributes[name]}))
    return not flags.keys().isdisjoint(semantics.flags)


def _plain_names(attributes: Attributes) -> set[str]:
    return {name.removeprefix(DISCARDABLE) for name in attributes}


def _printed_without(text: str, names: set[str]) -> str:
    """As MLIR would have printed the op without them. Events and opaque ops are compared by it."""
    if not (names and text.startswith("{")):
        return text
    end = closing(text, 0)
    kept = [
        each for each in split_commas(text[1 : end - 1]) if names.isdisjoint(entries(f"{{{each}}}"))
    ]
    return (f"{{{', '.join(kept)}}}" if kept else "") + _printed_without(text[end:], names)


def _printed_attributes(op: Op) -> list[str]:
    """Each that the op still has, as `"name" = value`."""
    text = op.printed_attributes
    printed: dict[str, str] = {}
    while text.startswith("{"):
        end = closing(text, 0)
        printed |= entries(text[:end])
        text = text[end:]
    names = [name.removeprefix(DISCARDABLE) for name in op.attributes]
    if len(set(names)) < len(names) or not printed.keys() >= set(names):
        raise Unsupported("op", f"{op.name} with these attributes", op.location)
    return [f'"{name}" = {printed[name]}' for name in names]
