"""What the two sides of a pair share: inputs, readings, and the way values are laid out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from math import prod
from typing import Any, TypeAlias, cast

from semantics.errors import NeedsEveryElement, Unsupported
from semantics.floats.formats import FloatFormat
from semantics.ir.types import AggregateType, IndexType, IntType, ShapedType, Type
from semantics.readings import SWITCH_MEANINGS, Assumption, Switch
from semantics.terms import BOOL, FALSE, Model, Symbol, Term, call, constant, variable
from semantics.values import EVERY, Aggregate, Float, Int, Scalar, Shaped, Value

MAX_ELEMENTS = 16_384
SIZE_BITS = 64


class Role(Enum):
    """What a free variable stands for, which says how to sample and simplify it."""

    NUMBER = auto()
    POISON = auto()
    ACTIVE = auto()
    SIZE = auto()
    CHOICE = auto()


@dataclass(frozen=True, slots=True)
class Site:
    """Names something free, the same in every run of the pair."""

    name: str
    lane: int | None = None
    element: int | None = None

    def __str__(self) -> str:
        lane = "" if self.lane is None else f"@{self.lane}"
        element = {None: "", EVERY: "#any"}.get(self.element, f"#{self.element}")
        return f"{self.name}{lane}{element}"

    def part(self, suffix: object) -> Site:
        return Site(f"{self.name}.{suffix}", self.lane, self.element)


@dataclass(frozen=True, slots=True)
class Leaf:
    site: Site
    role: Role
    format: FloatFormat | None = None


# A dialect with values of its own adds a maker of arbitrary ones, which gives None for other types.
Maker: TypeAlias = Callable[["World", Type, Site, bool], Value | None]
MAKERS: list[Maker] = []
Order: TypeAlias = Callable[[Sequence[Term]], Term]  # one way to reduce floats


@dataclass
class World:
    switches: frozenset[Switch] = frozenset()
    subgroup_size: int | None = None  # None without subgroup ops
    unroll: int = 8
    summarises: bool = True  # one element stands for each vector and tensor
    dialects: frozenset[str] = frozenset()  # those that either side uses
    model: Model | None = None  # given in a replay, where inputs are constants

    leaves: dict[Term, Leaf] = field(default_factory=dict)
    facts: list[Term] = field(default_factory=list)  # true of every real run; never a precondition
    preferences: list[Term] = field(default_factory=list)  # what a tidy counterexample satisfies
    assumptions: dict[Assumption, None] = field(default_factory=dict)
    consulted: dict[Switch, None] = field(default_factory=dict)
    relaxations: dict[str, dict[frozenset[str], None]] = field(default_factory=dict)
    shared: dict[type, Any] = field(default_factory=dict)  # a dialect's own state, by its class
    orders: dict[object, dict[tuple[Term, ...], list[Order]]] = field(default_factory=dict)
    reduced: dict[Term, tuple[str, tuple[Term, ...]]] = field(default_factory=dict)  # op, operands
    target_terms: Callable[[], list[Term]] = list  # for a source that matches the target's order

    @property
    def lanes(self) -> int:
        return self.subgroup_size or 1

    @property
    def replaying(self) -> bool:
        return self.model is not None

    def fresh(self, **changes: Any) -> World:
        """A world with the same settings, or the changed ones, in which nothing has run."""
        names = ("switches", "subgroup_size", "unroll", "summarises", "dialects")
        return World(**{name: getattr(self, name) for name in names} | changes)

    def reading(self, switch: Switch) -> bool:
        self.consulted[switch] = None
        if switch in self.switches:
            self.assumptions[Assumption(switch.value, SWITCH_MEANINGS[switch])] = None
        return switch in self.switches

    def site(self, name: str, lane: int, element: int | None = None) -> Site:
        return Site(name, None if self.subgroup_size is None else lane, element)

    def free(self, site: Site, width: int, role: Role, format: FloatFormat | None = None) -> Term:
        """An input or a choice of the target: a variable, or in a replay its value."""
        if self.model is not None:
            return constant(self.model.get(str(site), 0), width)
        term = variable(str(site), width, is_input=role is not Role.CHOICE)
        self.leaves[term] = Leaf(site, role, format)
        return term

    def apply(self, symbol: Symbol, width: int, *arguments: Term) -> Term:
        """A function that, like an input, may be any function."""
        if self.model is not None and all(argument.is_constant for argument in arguments):
            values = tuple(argument.payload for argument in arguments)
            return constant(symbol.value(self.model, values, width), width)
        return call(symbol, width, *arguments)

    @property
    def index_width(self) -> int:
        return 32 if self.reading(Switch.INDEX_32) else 64

    def width_of(self, type: Type) -> int:
        if isinstance(type, IndexType):
            return self.index_width
        if isinstance(type, IntType | FloatFormat):
            return type.width
        raise Unsupported("type", str(type))

    def scalar(self, type: Type, bits: Term, poison: Term = FALSE) -> Scalar:
        if isinstance(type, FloatFormat):
            return Float.from_bits(bits, type, poison)
        return Int(bits, poison)

    def is_extent_tensor(self, type: Type) -> bool:
        """Beside `shape` ops a 1-D tensor of indices is a shape, which is never summarised."""
        if "shape" not in self.dialects or not isinstance(type, ShapedType):
            return False
        return (type.kind, len(type.shape or ()), type.element) == ("tensor", 1, IndexType())

    def is_summarised(self, type: ShapedType) -> bool:
        if self.is_extent_tensor(type):
            return False
        return self.summarises or type.shape is None or None in type.shape or bool(type.scalable)

    def shape_of(self, type: Type) -> tuple[int, ...]:
        """The static shape, for an op that tells elements apart. A scalar's is ()."""
        if not isinstance(type, ShapedType):
            return ()
        if type.shape is None or None in type.shape or type.scalable:
            raise Unsupported("type", f"{type} outside elementwise ops")
        if self.is_summarised(type):
            raise NeedsEveryElement
        shape = cast(tuple[int, ...], type.shape)
        if prod(shape) > MAX_ELEMENTS:
            raise Unsupported("type", f"{type} (over {MAX_ELEMENTS} distinct elements)")
        return shape

    def sizes_of(self, value: Shaped, type: Type) -> tuple[Term, ...]:
        if value.is_summary:
            return value.sizes
        return tuple(constant(size, SIZE_BITS) for size in self.shape_of(type))

    def build(
        self,
        type: Type,
        element: Callable[[Type, Site], Scalar],
        site: Site,
        size: Callable[[Site], Term] = lambda site: constant(1, SIZE_BITS),
    ) -> Value:
        """A value of any type, from makers of its scalars and dynamic sizes."""
        if isinstance(type, AggregateType):
            fields = enumerate(type.fields)
            return Aggregate(tuple(self.build(f, element, site.part(n), size) for n, f in fields))
        if not isinstance(type, ShapedType):
            return element(type, site)
        if self.is_summarised(type):
            # Of two axes come empty shapes that differ, as an unranked tensor may have.
            axes = (None, None) if type.shape is None else type.shape
            sizes = tuple(
                size(site.part(f"size{axis}")) if stated is None else constant(stated, SIZE_BITS)
                for axis, stated in enumerate(axes)
            )
            first = element(type.element, Site(site.name, site.lane, EVERY))
            sizes = tuple(size.resized(SIZE_BITS) for size in sizes)
            return Shaped((first,), True, sizes, is_dynamic=None in axes)
        places = (Site(site.name, site.lane, n) for n in range(prod(self.shape_of(type))))
        return Shaped(tuple(element(type.element, place) for place in places))

    def arbitrary(self, type: Type, site: Site, *, defined: bool = False) -> Value:
        """An input: any value of the type, or poison per element unless `defined`."""
        for maker in MAKERS:
            if (made := maker(self, type, site, defined)) is not None:
                return made

        def element(type: Type, site: Site) -> Scalar:
            format = type if isinstance(type, FloatFormat) else None
            bits = self.free(site, self.width_of(type), Role.NUMBER, format)
            poison = FALSE if defined else self.free(site.part("poison"), BOOL, Role.POISON)
            return self.scalar(type, bits, poison)

        def size(site: Site) -> Term:  # any index that is not negative
            return self.free(site, self.index_width - 1, Role.SIZE)

        return self.build(type, element, site, size)

    def zero(self, type: Type) -> Value:
        def element(type: Type, site: Site) -> Scalar:
            return self.scalar(type, constant(0, self.width_of(type)))

        for maker in MAKERS:  # a replay of the empty model reads every input as zero
            if (made := maker(self.fresh(model={}), type, Site(""), True)) is not None:
                return made
        return self.build(type, element, Site(""))
