"""Bit-vector formulas as formulas over the integers, where products and quotients are easier.

A term becomes an integer congruent to it, with bounds; a wrap is a multiple of 2**width taken away.
What has no such form may be any value of its range. That only adds models, so if this form is
unsatisfiable, the original is too.
"""

from dataclasses import dataclass
from itertools import permutations

from semantics.terms import BOOL, Term
from semantics.terms.traversal import subterms

_SIGNED_OPS = {"bvsdiv", "bvsrem", "sign_extend", "bvashr"}
_CONNECTIVES = {"and", "or", "not", "ite", "="}


@dataclass(frozen=True)
class Number:
    text: str
    low: int
    high: int


_Multiple = tuple[Number, Number]  # how many times, and the product


def _literal(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"


def _exactly(value: int) -> Number:
    return Number(_literal(value), value, value)


def suits_integers(formula: Term) -> bool:
    terms = subterms([formula])
    is_plain = all(isinstance(term.sort, int) and term.sort <= 1024 for term in terms)
    return is_plain and len(terms) < 400


class IntegerScript:
    _HEADER = "(set-logic QF_NIA)"

    def __init__(self, formula: Term) -> None:
        terms = subterms([formula])
        self._prefers_signed = any(term.op in _SIGNED_OPS for term in terms)
        self._lines = [self._HEADER]
        self._truths: dict[Term, str] = {}
        self._numbers: dict[Term, Number] = {}
        self._divisions: dict[tuple[object, ...], tuple[Number, Number]] = {}
        self._multiples: dict[Number, dict[Number, Number]] = {}  # a * b, by a and by b
        self._auxiliaries: dict[object, Number] = {}
        for term in terms:
            if term.sort == BOOL:
                self._truths[term] = self._named("Bool", self._truth(term))
            else:
                self._numbers[term] = self._number(term)
        self._lines.append(f"(assert {self._truths[formula]})")

    @property
    def text(self) -> str:
        return "\n".join([*self._lines, ""])

    def _named(self, sort: str, body: str | None) -> str:
        name = f"n{len(self._lines)}"
        self._lines.append(
            f"(define-fun {name} () {sort} {body})" if body else f"(declare-const {name} {sort})"
        )
        return name

    def _defined(self, body: str, low: int, high: int) -> Number:
        return Number(self._named("Int", body), low, high)

    def _between(self, low: int, high: int) -> Number:
        name = self._named("Int", None)
        self._lines.append(f"(assert (<= {_literal(low)} {name} {_literal(high)}))")
        return Number(name, low, high)

    def _split(self, number: Number, bits: int, low: int = 0) -> tuple[Number, Number]:
        """A quotient by 2**bits, and a remainder in the range of that size that starts at `low`."""
        first, last = (number.low - low) >> bits, (number.high - low) >> bits
        if first == last == 0:
            return _exactly(0), number
        key = (number.text, f"2^{bits}", bool(low))
        if key not in self._divisions:
            whole = _exactly(first) if first == last else self._between(first, last)
            rest = self._between(low, low + (1 << bits) - 1)
            self._lines.append(
                f"(assert (= {number.text} (+ (* {1 << bits} {whole.text}) {rest.text})))"
            )
            self._divisions[key] = whole, rest
        return self._divisions[key]

    def _value(self, term: Term, signed: bool | None = None) -> Number:
        low = (
            -(1 << (term.width - 1)) if (self._prefers_signed if signed is None else signed) else 0
        )
        if term.is_constant:
            return _exactly((term.payload - low) % (1 << term.width) + low)
        return self._split(self._numbers[term], term.width, low)[1]

    def _truth(self, term: Term) -> str | None:
        if term.is_constant:
            return "true" if term.payload else "false"
        if term.op in _CONNECTIVES and term.args[-1].sort == BOOL:
            return f"({term.op} {' '.join(self._truths[arg] for arg in term.args)})"
        if term.op not in ("=", "bvult", "bvslt"):
            return None
        signed = {"bvult": False, "bvslt": True}.get(term.op)
        a, b = (self._value(arg, signed).text for arg in term.args)
        return f"({'=' if term.op == '=' else '<'} {a} {b})"

    def _number(self, term: Term) -> Number:
        op, args = term.op, term.args
        by = args[-1].payload if args and args[-1].is_constant else None
        match op:
            case "constant":
                return self._value(term)
            case "bvadd" | "bvsub":
                return self._sum(
                    self._value(args[0]), self._value(args[1]), 1 if op == "bvadd" else -1
                )
            case "bvmul":
                return self._product(*map(self._value, args))
            case "bvudiv" | "bvurem" | "bvsdiv" | "bvsrem":
                signed = op[2] == "s"
                a, b = (self._value(arg, signed) for arg in args)
                return self._divided(a, b, term.width, signed=signed)[op.endswith("rem")]
            case "zero_extend" | "sign_extend":
                return self._value(args[0], op == "sign_extend")
            case "extract":
                return (
                    self._split(self._value(args[0]), term.payload)[0]
                    if term.payload
                    else self._value(args[0])
                )
            case "concat":
                return self._sum(
                    self._value(args[1], False), self._value(args[0]), 1 << args[1].width
                )
            case "bvshl" if by is not None and by < term.width:
                return self._sum(_exactly(0), self._value(args[0]), 1 << by)
            case "bvlshr" | "bvashr" if by is not None and by < term.width:
                return self._split(self._value(args[0], op == "bvashr"), by)[0]
            case "bvshl" | "bvlshr" | "bvashr" if by is None:
                return self._shifted(term)
            case "bvand" if by is not None and not by & (by + 1):
                return self._split(self._value(args[0]), by.bit_length())[1]
            case "bvxor" if by == (1 << term.width) - 1:
                return self._sum(_exactly(-1), self._value(args[0]), -1)
            case "bvand" | "bvor" | "bvxor":
                return self._bitwise(term)
            case "ite":
                a, b = map(self._value, args[1:])
                body = f"(ite {self._truths[args[0]]} {a.text} {b.text})"
                return self._defined(body, min(a.low, b.low), max(a.high, b.high))
        low = -(1 << (term.width - 1)) if self._prefers_signed else 0
        return self._between(low, low + (1 << term.width) - 1)

    def _bitwise(self, term: Term) -> Number:
        """`or` and `xor` are the sum, less the carries. Only the top bit is followed exactly."""
        a, b = (self._value(arg, False) for arg in term.args)
        largest, key = (1 << term.width) - 1, frozenset(term.args)
        if key not in self._auxiliaries:
            both = self._auxiliaries[key] = self._between(0, largest)
            self._lines += [f"(assert (<= {both.text} {x.text}))" for x in (a, b)]
        times = {"bvor": -1, "bvxor": -2}.get(term.op)
        result = self._auxiliaries[key]
        if times:
            exact, result = self._sum(self._sum(a, b, 1), result, times), self._between(0, largest)
            self._lines.append(f"(assert (= {result.text} {exact.text}))")
        x, y, z = (f"(> {number.text} {largest >> 1})" for number in (a, b, result))
        self._lines.append(f"(assert (= {z} ({term.op[2:]} {x} {y})))")
        return result

    def _shifted(self, term: Term) -> Number:
        """A shift multiplies or divides by some positive number, the same for the same amount."""
        value, amount = term.args
        if amount not in self._auxiliaries:
            self._auxiliaries[amount] = self._between(1, 1 << (term.width - 1))
        power, is_arithmetic = self._auxiliaries[amount], term.op == "bvashr"
        if term.op == "bvshl":
            exact = self._product(self._value(value), power)
        else:
            number = self._value(value, is_arithmetic)
            exact, rest = self._divided(number, power, term.width, signed=is_arithmetic)
            if is_arithmetic:  # it rounds down, and the division toward zero
                exact = self._sum(exact, self._defined(f"(ite (< {rest.text} 0) 1 0)", 0, 1), -1)
        beyond = f"(ite (< {self._value(value, True).text} 0) (- 1) 0)" if is_arithmetic else "0"
        body = f"(ite (< {self._value(amount, False).text} {term.width}) {exact.text} {beyond})"
        return self._defined(body, min(exact.low, -is_arithmetic), max(exact.high, 0))

    def _times(self, a: Number, b: Number) -> str:
        return f"(* {a.text} {b.text})"

    def _sum(self, a: Number, b: Number, factor: int) -> Number:
        low, high = sorted((factor * b.low, factor * b.high))
        return self._defined(
            f"(+ {a.text} (* {_literal(factor)} {b.text}))", a.low + low, a.high + high
        )

    def _product(self, a: Number, b: Number) -> Number:
        if b not in self._multiples.setdefault(a, {}):
            ends = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
            product = self._defined(self._times(a, b), min(ends), max(ends))
            for factor, times in ((a, b), (b, a)):
                others = list(self._multiples.setdefault(factor, {}).items())
                rivals = [((times, product), other) for other in others]
                if len(others) == 2:  # with three, one may be the sum of the others
                    for one, a_part, b_part in permutations([(times, product), *others]):
                        total = (
                            self._sum(a_part[0], b_part[0], 1),
                            self._sum(a_part[1], b_part[1], 1),
                        )
                        rivals.append((one, total))
                for one, other in rivals:
                    self._keep_apart(factor.text, one, other)
                    self._keep_apart(factor.text, other, one)
                self._multiples[factor][times] = product
        return self._multiples[a][b]

    def _keep_apart(self, factor: str, few: _Multiple, many: _Multiple) -> None:
        """Distinct multiples are at least a factor apart, which solvers are slow to find."""
        step = f"(- {many[1].text} {few[1].text})"
        apart = f"(ite (< {factor} 0) (<= {step} {factor}) (>= {step} {factor}))"
        self._lines.append(f"(assert (=> (< {few[0].text} {many[0].text}) {apart}))")

    def _divided(self, a: Number, b: Number, width: int, *, signed: bool) -> tuple[Number, Number]:
        """a = q * b + r, where r is smaller than b and has the sign of a. By zero, q is open."""
        key = (a.text, b.text, width, signed)
        if key not in self._divisions:
            size = 1 << (width - signed)
            q = self._between(-size * signed, size - (not signed))
            r = self._between(-size * signed, size - 1)
            magnitude = f"(ite (< {b.text} 0) (- {b.text}) {b.text})" if signed else b.text
            above, below = (
                f"(and (<= 0 {r.text}) (< {r.text} {magnitude}))",
                f"(and (<= {r.text} 0) (< (- {r.text}) {magnitude}))",
            )
            self._lines += [
                f"(assert (= {a.text} (+ {self._product(q, b).text} {r.text})))",
                f"(assert (or (= {b.text} 0) (ite (< {a.text} 0) {below} {above})))",
            ]
            self._divisions[key] = q, r
        return self._divisions[key]
