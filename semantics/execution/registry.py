"""The registry of ops that have semantics, and the decorators that fill it.

The keyword-only parameters of a decorated function are the attributes that it consumes. Any other
attribute makes the op unsupported, so no flag is ever ignored.
"""

import inspect
import pkgutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from importlib import import_module
from typing import Any, TypeAlias, TypeVar

from semantics.errors import Unsupported
from semantics.execution.attributes import is_hint
from semantics.ir import DISCARDABLE, Op
from semantics.ir.flags import flags_of
from semantics.values import Value

F = TypeVar("F", bound=Callable[..., Any])


# These say which operands are which, or share storage with a result. Values do not depend on it.
_LAYOUT = ("operand_segment_sizes", "tied_operands")


class Level(Enum):
    """What an op's function is given."""

    ELEMENT = auto()  # a Run, and one scalar of each operand
    VALUE = auto()  # a Run, and one lane's operands
    LANES = auto()  # a Run, and each operand in all lanes; it gives a list of results
    CONTROL = auto()  # the same, but with a Frame
    BRANCH = auto()  # the same, for a terminator; it gives the edges taken


@dataclass(frozen=True)
class OpSemantics:
    name: str
    level: Level
    apply: Callable[..., Any]
    flags: tuple[str, ...]
    required: frozenset[str]
    arity: int | None  # None if variadic
    elementwise: bool
    sees_poison: bool  # otherwise poison in any operand of an element is passed on
    sees_lanes: bool = False  # a pair with such an op runs in a whole subgroup

    def keywords(self, op: Op) -> dict[str, object]:
        given = flags_of(op)
        for name, value in given.items():
            says_nothing = value in ((), frozenset()) or name in _LAYOUT
            if name not in self.flags and not says_nothing and not is_hint(name, value):
                spelled = next((key for key in op.attributes if key.lower() == name), name)
                raise Unsupported("attribute", f"{spelled.removeprefix(DISCARDABLE)} of {op.name}")
        if missing := self.required - given.keys():
            raise Unsupported("op", f"{op.name} without {', '.join(sorted(missing))}")
        return {name: value for name, value in given.items() if name in self.flags}


# Gives an arbitrary input of a type that a dialect adds, or None for any other type. Its parameters
# are the Inputs, the type, the input's Name, and whether the input must be free of poison.
InputMaker: TypeAlias = Callable[..., Value | None]


@dataclass
class Registry:
    """All that has a meaning. Whoever runs a function passes one in."""

    ops: dict[str, OpSemantics] = field(default_factory=dict)
    function_attributes: set[str] = field(default_factory=set)  # those that some op reads
    input_makers: list[InputMaker] = field(default_factory=list)
    entry_checks: list[Callable[..., None]] = field(default_factory=list)  # each takes the Run

    def add(self, op: OpSemantics) -> None:
        if op.name in self.ops:
            raise ValueError(f"{op.name} is defined twice")
        self.ops[op.name] = op

    @contextmanager
    def extended(self) -> Iterator["Registry"]:
        """A copy, to which the decorators of this module add while the `with` lasts."""
        lists = list(self.input_makers), list(self.entry_checks)
        copy = Registry(dict(self.ops), set(self.function_attributes), *lists)
        _open_registries.append(copy)
        try:
            yield copy
        finally:
            _open_registries.pop()


_open_registries = [Registry()]  # the first takes the built-in dialects, as they are imported


@cache
def builtin_registry() -> Registry:
    package = import_module("semantics.dialects")
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        import_module(module.name)
    registry = _open_registries.pop(0)
    registry.ops = dict(sorted(registry.ops.items()))
    return registry


def _open_registry() -> Registry:
    if not _open_registries:
        raise RuntimeError("no registry is open: define ops inside `with registry.extended()`")
    return _open_registries[-1]


def reads_function_attributes(*names: str) -> None:
    _open_registry().function_attributes.update(names)


def input_maker(function: F) -> F:
    _open_registry().input_makers.append(function)
    return function


def on_entry(function: F) -> F:
    """It runs before each side does, to check what the function's attributes promise."""
    _open_registry().entry_checks.append(function)
    return function


def register(
    names: tuple[str, ...],
    level: Level,
    *,
    elementwise: bool = False,
    sees_poison: bool = False,
    sees_lanes: bool = False,
) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        _, *parameters = inspect.signature(function).parameters.values()
        keywords = [p for p in parameters if p.kind is p.KEYWORD_ONLY]
        operands = [p for p in parameters if p.kind is not p.KEYWORD_ONLY]
        is_variadic = any(p.kind is p.VAR_POSITIONAL or p.default is not p.empty for p in operands)
        for name in names:
            semantics = OpSemantics(
                name,
                level,
                function,
                flags=tuple(p.name for p in keywords),
                required=frozenset(p.name for p in keywords if p.default is p.empty),
                arity=None if is_variadic else len(operands),
                elementwise=elementwise,
                sees_poison=sees_poison,
                sees_lanes=sees_lanes or level is Level.LANES,
            )
            _open_registry().add(semantics)
        return function

    return decorate


def elementwise(*names: str, sees_poison: bool = False) -> Callable[[F], F]:
    """An op on scalars, which also applies to each element of vectors and tensors."""
    return register(names, Level.ELEMENT, elementwise=True, sees_poison=sees_poison)


def per_lane(*names: str, elementwise: bool = False) -> Callable[[F], F]:
    """An op on whole values. It passes on poison itself."""
    return register(names, Level.VALUE, elementwise=elementwise)


def across_lanes(*names: str, elementwise: bool = False) -> Callable[[F], F]:
    """An op that sees the subgroup. A function without one runs in a single lane."""
    return register(names, Level.LANES, elementwise=elementwise)


def control(*names: str, sees_lanes: bool = False) -> Callable[[F], F]:
    """An op that runs regions or functions."""
    return register(names, Level.CONTROL, sees_lanes=sees_lanes)


def branch(*names: str) -> Callable[[F], F]:
    """A terminator."""
    return register(names, Level.BRANCH)
