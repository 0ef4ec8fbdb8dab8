"""A library together with the built-in ops and the plugins, checked to be consistent."""

from dataclasses import dataclass, replace
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter

from rewrites.definitions.library import (
    BadDefinition,
    FunctionDefinition,
    Library,
    OpDefinition,
    PureOp,
    Synonym,
    defined_twice,
)
from rewrites.definitions.plugins import installed_plugins, plugin_at
from semantics.execution.defined import defined_op, pure_op
from semantics.execution.registry import Level, OpSemantics, Registry, builtin_registry
from semantics.ir import Location

# MLIR cannot check a terminator alone, but these two ask nothing of their operands.
_PLAIN_TERMINATORS = ("func.return", "cf.br")


@dataclass(frozen=True)
class Meanings:
    registry: Registry
    places: dict[str, Location]  # where each op that is not built in is defined


@lru_cache(maxsize=16)
def meanings_of(library: Library) -> Meanings:
    """Raises BadDefinition."""
    places: dict[str, Location] = {}
    with builtin_registry().extended() as registry:
        pass

    def claim(op: str, place: Location) -> None:
        if op in places:
            raise defined_twice(op, place, places[op])
        if op in registry.ops or op.startswith("refine."):
            raise BadDefinition(place, f"{op} already has a meaning, which cannot be changed")
        places[op] = place

    for plugin in (*installed_plugins(), *map(plugin_at, library.plugins)):
        for op in plugin.added.ops.values():
            claim(op.name, plugin.location_of(op))
            registry.add(op)
        registry.function_attributes |= plugin.added.function_attributes
        registry.input_makers[:0] = plugin.added.input_makers
    for definition in library.definitions:
        claim(definition.op, definition.location)
    for definition in _innermost_first(library):
        registry.add(_semantics(definition, library, registry))
    return Meanings(registry, places)


def registry_of(library: Library) -> Registry:
    return meanings_of(library).registry


def is_checked_by_mlir(synonym: Synonym) -> bool:
    """Whether the op that it means gets a body of its own, in which MLIR verifies that op."""
    return synonym.meaning in builtin_registry().ops and synonym.meaning not in _PLAIN_TERMINATORS


def _innermost_first(library: Library) -> list[OpDefinition]:
    graph = {each.op: sorted(each.uses) for each in library.definitions}
    try:
        order = list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        message = f"a definition cannot be recursive: {' uses '.join(cycle)}"
        raise BadDefinition(library.by_op[cycle[0]].location, message) from None
    return [library.by_op[op] for op in order if op in library.by_op]


def _semantics(definition: OpDefinition, library: Library, registry: Registry) -> OpSemantics:
    op, place = definition.op, definition.location
    if unknown := definition.uses - registry.ops.keys():
        raise BadDefinition(place, f"{op} is defined by {min(unknown)}, which has no meaning here")
    if isinstance(definition, PureOp):
        return pure_op(op)
    if isinstance(definition, FunctionDefinition):
        used = (name for each in library.reached_from([op]) for name in each.uses)
        if definition.elementwise and any(registry.ops[name].sees_lanes for name in used):
            raise BadDefinition(place, "an elementwise definition cannot look at other lanes")
        return defined_op(op, len(definition.operand_types), elementwise=definition.elementwise)
    meaning = registry.ops[definition.meaning]
    if not is_checked_by_mlir(definition):
        return replace(meaning, name=op)
    if meaning.level is Level.BRANCH:
        raise BadDefinition(place, f"only a plugin can define a terminator like {meaning.name}")
    return defined_op(op, meaning.arity, elementwise=False)
