"""The term type and its constructors. Operators are named as in SMT-LIB."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import count
from typing import Any, NoReturn, TypeAlias, cast

from semantics.floats.formats import FloatFormat
from semantics.terms.meaning import meaning_of
from semantics.terms.symbols import Symbol

# A bit-vector's width, BOOL, or an IEEE-style float format, in which there is just one NaN.
Sort: TypeAlias = int | FloatFormat
BOOL = 0

_serials = count()
_table: dict[tuple[str, Sort, tuple[Term, ...], Any], Term] = {}
IDENTITIES: dict[str, Callable[[Sort, tuple[Term, ...], Any], Term | None]] = {}


class Term:
    """Equal terms are one object, so `is` compares them. `eq` builds an equation."""

    __slots__ = ("args", "is_constant", "op", "payload", "reads_input", "serial", "sort", "width")

    def __init__(self, op: str, sort: Sort, args: tuple[Term, ...], payload: Any) -> None:
        self.op = op
        self.sort = sort
        self.width: int = sort  # type: ignore[assignment]  # for a bit-vector
        self.args = args
        self.payload = payload  # a constant's bits, a name, a rounding mode, bit positions
        self.serial = next(_serials)  # greater than that of any argument
        self.is_constant = op == "constant"
        self.reads_input: bool = op == "variable"
        for arg in args:
            if arg.reads_input:
                self.reads_input = True
                break

    def __repr__(self) -> str:
        return f"<{self.op} {self.payload if not self.args else f'#{self.serial}'}: {self.sort}>"

    def __bool__(self) -> NoReturn:
        raise TypeError("a term has no truth value: use `is TRUE`, `&`, `|` or `ite`")

    @property
    def format(self) -> FloatFormat:
        return cast(FloatFormat, self.sort)

    def rebuilt(self, args: tuple[Term, ...]) -> Term:
        return self if args == self.args else make(self.op, self.sort, args, self.payload)

    def like(self, other: Operand) -> Term:
        """`other` as a term, taking this one's sort if it is a number."""
        return other if isinstance(other, Term) else constant(other, self.sort)

    def _binary(self, op: str, other: Operand) -> Term:
        other = other if isinstance(other, Term) else constant(other, self.sort)
        return make(op, self.sort, (self, other))

    def _compare(self, op: str, other: Operand) -> Term:
        other = other if isinstance(other, Term) else constant(other, self.sort)
        return make(op, BOOL, (self, other))

    def __invert__(self) -> Term:
        if self is FALSE:  # most guards and poison flags are constants
            return TRUE
        return make("not", BOOL, (self,)) if self.sort == BOOL else self ^ -1

    def __and__(self, other: Operand) -> Term:
        if other is TRUE or self is FALSE:
            return self
        if other is FALSE or (self is TRUE and isinstance(other, Term)):
            return other
        return self._binary("and" if self.sort == BOOL else "bvand", other)

    def __or__(self, other: Operand) -> Term:
        if other is FALSE or self is TRUE:
            return self
        if other is TRUE or (self is FALSE and isinstance(other, Term)):
            return other
        return self._binary("or" if self.sort == BOOL else "bvor", other)

    def __xor__(self, other: Operand) -> Term:
        return self.ne(other) if self.sort == BOOL else self._binary("bvxor", other)

    def __neg__(self) -> Term:
        return self.like(0) - self

    def __add__(self, other: Operand) -> Term:
        return self._binary("bvadd", other)

    def __sub__(self, other: Operand) -> Term:
        return self._binary("bvsub", other)

    def __mul__(self, other: Operand) -> Term:
        return self._binary("bvmul", other)

    def __lshift__(self, other: Operand) -> Term:
        return self._binary("bvshl", other)

    def lshr(self, other: Operand) -> Term:
        return self._binary("bvlshr", other)

    def ashr(self, other: Operand) -> Term:
        return self._binary("bvashr", other)

    def udiv(self, other: Operand) -> Term:
        return self._binary("bvudiv", other)

    def urem(self, other: Operand) -> Term:
        return self._binary("bvurem", other)

    def sdiv(self, other: Operand) -> Term:
        return self._binary("bvsdiv", other)

    def srem(self, other: Operand) -> Term:
        return self._binary("bvsrem", other)

    def eq(self, other: Operand) -> Term:
        return self._compare("=", other)

    def ne(self, other: Operand) -> Term:
        return ~self.eq(other)

    def ult(self, other: Operand) -> Term:
        return self._compare("bvult", other)

    def ugt(self, other: Operand) -> Term:
        return self.like(other).ult(self)

    def ule(self, other: Operand) -> Term:
        return ~self.ugt(other)

    def uge(self, other: Operand) -> Term:
        return ~self.ult(other)

    def slt(self, other: Operand) -> Term:
        return self._compare("bvslt", other)

    def sgt(self, other: Operand) -> Term:
        return self.like(other).slt(self)

    def sle(self, other: Operand) -> Term:
        return ~self.sgt(other)

    def sge(self, other: Operand) -> Term:
        return ~self.slt(other)

    def smin(self, other: Operand) -> Term:
        return ite(self.slt(other), self, other)

    def smax(self, other: Operand) -> Term:
        return ite(self.slt(other), self.like(other), self)

    def umin(self, other: Operand) -> Term:
        return ite(self.ult(other), self, other)

    def umax(self, other: Operand) -> Term:
        return ite(self.ult(other), self.like(other), self)

    def extract(self, low: int, width: int) -> Term:
        return make("extract", width, (self,), low)

    def bit(self, position: int) -> Term:
        return self.extract(position, 1).eq(1)

    def resized(self, width: int, *, signed: bool = False) -> Term:
        """Truncated or extended to `width` bits."""
        if width <= self.width:
            return self if width == self.width else self.extract(0, width)
        return make("sign_extend" if signed else "zero_extend", width, (self,))

    def at_least_32_bits(self, *, signed: bool = False) -> Term:
        """Extended, if need be, so that it can be compared with any size or exponent."""
        return self.resized(max(self.width, 32), signed=signed)


Operand: TypeAlias = Term | int


def _interned(op: str, sort: Sort, args: tuple[Term, ...], payload: Any) -> Term:
    key = (op, sort, args, payload)
    term = _table.get(key)
    if term is None:
        term = _table[key] = Term(op, sort, args, payload)
    return term


def make(op: str, sort: Sort, args: tuple[Term, ...], payload: Any = None) -> Term:
    for arg in args:
        if not arg.is_constant:
            break
    else:
        if op != "call" or payload.folds:
            meaning = meaning_of(op, sort, args[0].sort, args[-1].sort, payload)
            return constant(meaning(*[arg.payload for arg in args]), sort)
    identity = IDENTITIES.get(op)
    simpler = identity(sort, args, payload) if identity else None
    return _interned(op, sort, args, payload) if simpler is None else simpler


def constant(bits: int, sort: Sort) -> Term:
    if isinstance(sort, int):
        bits &= (1 << (sort or 1)) - 1
    elif sort.is_nan(bits):
        bits = sort.nan
    key = ("constant", sort, (), bits)
    term = _table.get(key)
    return _interned(*key) if term is None else term


def variable(name: str, sort: Sort, *, is_input: bool = True) -> Term:
    term = _interned("variable", sort, (), name)
    term.reads_input = is_input
    return term


TRUE = constant(1, BOOL)
FALSE = constant(0, BOOL)
_lasting = dict(_table)


def forget_terms() -> None:
    """Free the terms of a finished proof. Any that survive stay valid, only no longer shared."""
    _table.clear()
    _table.update(_lasting)


def terms_made() -> int:
    return len(_table)


def truth(value: bool) -> Term:
    return TRUE if value else FALSE


def ite(condition: Term, then: Term, otherwise: Operand) -> Term:
    otherwise = otherwise if isinstance(otherwise, Term) else constant(otherwise, then.sort)
    return make("ite", then.sort, (condition, then, otherwise))


def all_of(conditions: Iterable[Term]) -> Term:
    kept = [condition for condition in conditions if condition is not TRUE]
    return make("and", BOOL, tuple(kept)) if len(kept) > 1 else kept[0] if kept else TRUE


def any_of(conditions: Iterable[Term]) -> Term:
    kept = [condition for condition in conditions if condition is not FALSE]
    return make("or", BOOL, tuple(kept)) if len(kept) > 1 else kept[0] if kept else FALSE


def concat(high: Term, *lower: Term) -> Term:
    for low in lower:
        high = make("concat", high.width + low.width, (high, low))
    return high


def call(symbol: Symbol, width: int, *arguments: Term) -> Term:
    """An unknown function's value, as a bit-vector."""
    return make("call", width, arguments, symbol)
