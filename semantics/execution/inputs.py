"""The inputs of a pair: all that its two sides share. They are symbolic, or a model's values."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from semantics.execution.layout import Layout
from semantics.execution.names import FreeVariable, Name, Role
from semantics.execution.settings import ExecutionSettings
from semantics.execution.tensors import Tensors
from semantics.floats.formats import FloatFormat
from semantics.ir import Attributes
from semantics.ir.types import ShapedType, Type
from semantics.readings import ReadingLog
from semantics.terms import BOOL, FALSE, Model, Symbol, Term, call, constant, variable
from semantics.values import Scalar, Value

T = TypeVar("T")


@dataclass
class Inputs:
    settings: ExecutionSettings
    layout: Layout
    readings: ReadingLog
    model: Model | None = None  # with one, every input is a constant
    is_shape: Callable[[Name], bool] = lambda name: True  # asked of each list of indices
    source_attributes: Attributes = field(default_factory=dict)  # they may say how it is launched

    free_variables: dict[Term, FreeVariable] = field(default_factory=dict)
    asked_of_model: dict[str, FreeVariable] = field(default_factory=dict)  # in their place
    axioms: list[Term] = field(default_factory=list)  # true of every real run; never a precondition
    preferences: list[Term] = field(default_factory=list)  # what a tidy counterexample satisfies
    realisable: list[Term] = field(default_factory=list)  # what a replay needs, but not a proof
    _descriptions: dict[type, Any] = field(default_factory=dict)

    @property
    def are_concrete(self) -> bool:
        return self.model is not None

    def description(self, kind: Callable[[Inputs], T]) -> T:
        """The one instance of a class in which a dialect keeps what it knows of the inputs."""
        assert isinstance(kind, type)
        if kind not in self._descriptions:
            self._descriptions[kind] = kind(self)
        found: T = self._descriptions[kind]
        return found

    def name(self, base: str, lane: int, element: int | None = None) -> Name:
        return Name(base, None if self.settings.subgroup_size is None else lane, element)

    def free(self, name: Name, width: int, role: Role, format: FloatFormat | None = None) -> Term:
        """A free variable, or its value in the model."""
        if self.model is not None:
            self.asked_of_model[key := str(name)] = FreeVariable(name, role, format)
            return constant(self.model.get(key, 0), width)
        term = variable(str(name), width, is_input=role is not Role.CHOICE)
        self.free_variables[term] = FreeVariable(name, role, format)
        return term

    def apply(self, symbol: Symbol, width: int, *arguments: Term) -> Term:
        """An uninterpreted function that, like any input, a counterexample may choose."""
        if self.model is not None and all(argument.is_constant for argument in arguments):
            values = tuple(argument.payload for argument in arguments)
            return constant(symbol.value(self.model, values, width), width)
        return call(symbol, width, *arguments)

    def arbitrary(self, type: Type, name: Name, *, defined: bool = False) -> Value:
        """Any value of the type, or poison per element unless `defined`."""
        if (made := self._of_a_dialect(type, name, defined)) is not None:
            return made
        if isinstance(type, ShapedType) and self.layout.is_read_by_index(type):
            tensors = Tensors.of(self)
            elements = tensors.arbitrary_elements(type.element, name, defined=defined)
            tensor = tensors.of_type(type, self._sizes(name), elements)
            return tensor if self.layout.is_indexed(type) else tensors.listed(tensor, type)

        def element(type: Type, name: Name) -> Scalar:
            return self.arbitrary_scalar(type, name, defined=defined)

        value = self.layout.build(type, element, name, self._size)
        if isinstance(type, ShapedType) and type.shape is None:
            Tensors.of(self).unranked_inputs[value] = name
        return value

    def arbitrary_scalar(self, type: Type, name: Name, *, defined: bool = False) -> Scalar:
        format = type if isinstance(type, FloatFormat) else None
        bits = self.free(name, self.layout.width_of(type), Role.NUMBER, format)
        poison = FALSE if defined else self.free(name.part("poison"), BOOL, Role.POISON)
        return self.layout.scalar(type, bits, poison)

    def arbitrary_splat(self, type: Type, name: Name) -> Value:
        """Any value that is not poison and is the same in every element."""

        def element(type: Type, place: Name) -> Scalar:
            return self.arbitrary_scalar(type, Name(place.base, place.lane), defined=True)

        if isinstance(type, ShapedType) and self.layout.is_indexed(type):
            scalar = element(type.element, name)
            return Tensors.of(self).of_type(type, self._sizes(name), lambda index: scalar)
        return self.layout.build(type, element, name, self._size)

    def zero(self, type: Type) -> Value:
        """Some value of the type, for where none matters."""

        def element(type: Type, name: Name) -> Scalar:
            return self.layout.scalar(type, constant(0, self.layout.width_of(type)))

        if isinstance(type, ShapedType) and self.layout.is_indexed(type):
            return Tensors.of(self).listing(type, [element(type.element, Name(""))])
        # The empty model reads every input as zero.
        zeros = Inputs(self.settings, self.layout, ReadingLog(self.settings.switches), model={})
        made = zeros._of_a_dialect(type, Name(""), defined=True)
        return self.layout.build(type, element) if made is None else made

    def _size(self, name: Name) -> Term:
        """Any index that is not negative."""
        return self.free(name, self.layout.index_width - 1, Role.SIZE)

    def _sizes(self, name: Name) -> Callable[[int], Term]:
        return lambda axis: self._size(name.part(f"size{axis}"))

    def _of_a_dialect(self, type: Type, name: Name, defined: bool) -> Value | None:
        for make in self.settings.registry.input_makers:
            if (made := make(self, type, name, defined)) is not None:
                return made
        return None
