"""The integer form with products and quotients as uninterpreted functions, and lemmas about them.

Linear arithmetic is decided quickly and reliably, unlike the nonlinear kind. Each lemma is a
theorem of the integers, with division rounding toward zero, so no model of the original is lost.
"""

from collections.abc import Iterator
from itertools import islice, permutations, product

from proofs.strategies.integers import IntegerScript, Number
from semantics.terms import Term

MAX_INSTANCES = 400

LEMMAS = {
    "commutative": "(= (mul {a} {b}) (mul {b} {a}))",
    "units": (
        "(and (=> (= {a} 0) (= (mul {a} {b}) 0)) (=> (= {a} 1) (= (mul {a} {b}) {b}))"
        " (=> (= {a} (- 1)) (= (mul {a} {b}) (- {b}))))"
    ),
    "growth": (
        "(=> (and (distinct {a} 0) (distinct {b} 0)) (<= (+ (abs {a}) (abs {b}) (- 1))"
        " (ite (= (< {a} 0) (< {b} 0)) (mul {a} {b}) (- (mul {a} {b})))))"
    ),
    "cancel a factor": (
        "(=> (distinct {a} 0) (and (= (quo (mul {a} {b}) {a}) {b}) (= (rest (mul {a} {b}) {a}) 0)))"
    ),
    "cancel a common factor": (
        "(=> (and (distinct {a} 0) (distinct {c} 0))"
        " (and (= (quo (mul {a} {b}) (mul {a} {c})) (quo {b} {c}))"
        " (= (rest (mul {a} {b}) (mul {a} {c})) (mul {a} (rest {b} {c})))))"
    ),
    "associative": "(= (mul (mul {a} {b}) {c}) (mul {a} (mul {b} {c})))",
    "divide twice": (
        "(=> (and (distinct {b} 0) (distinct {c} 0))"
        " (= (quo (quo {a} {b}) {c}) (quo {a} (mul {b} {c})) (quo (quo {a} {c}) {b})))"
    ),
    "remainder by a divisor": (
        "(=> (and (distinct {b} 0) (distinct {c} 0) (= (rest {b} {c}) 0))"
        " (= (rest (rest {a} {b}) {c}) (rest {a} {c})))"
    ),
    "divide a factor exactly": (
        "(=> (and (distinct {c} 0) (= (rest {b} {c}) 0))"
        " (and (= (quo (mul {a} {b}) {c}) (mul {a} (quo {b} {c})))"
        " (= (rest (mul {a} {b}) {c}) 0)))"
    ),
}


class LinearScript(IntegerScript):
    _HEADER = "\n".join(
        [
            "(set-logic QF_UFLIA)",
            *(f"(declare-fun {f} (Int Int) Int)" for f in ("mul", "quo", "rest")),
        ]
    )

    def __init__(self, formula: Term) -> None:
        self._products: dict[tuple[str, str], None] = {}
        self._quotients: dict[tuple[str, str], str] = {}
        super().__init__(formula)
        for name, a, b, c in islice(self._instances(), MAX_INSTANCES):
            self._lines.append(f"(assert {LEMMAS[name].format(a=a, b=b, c=c)})")

    def _times(self, a: Number, b: Number) -> str:
        self._products |= dict.fromkeys([(a.text, b.text), (b.text, a.text)])
        text = f"(mul {a.text} {b.text})"
        if a.low == a.high or b.low == b.high:
            factor, other = (a, b) if a.low == a.high else (b, a)
            self._lines.append(
                f"(assert (= {text} {self._sum(Number('0', 0, 0), other, factor.low).text}))"
            )
        ends = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
        bounded = self._between(min(ends), max(ends))
        self._lines.append(f"(assert (= {bounded.text} {text}))")
        return bounded.text

    def _divided(self, a: Number, b: Number, width: int, *, signed: bool) -> tuple[Number, Number]:
        q, r = super()._divided(a, b, width, signed=signed)
        self._quotients[a.text, b.text] = q.text
        exact = f"(and (= {q.text} (quo {a.text} {b.text})) (= {r.text} (rest {a.text} {b.text})))"
        self._lines.append(f"(assert (or (= {b.text} 0) {exact}))")
        return q, r

    def _instances(self) -> Iterator[tuple[str, str, str, str]]:
        """Lemmas on the terms at hand. The solver works out which terms are equal."""
        for (a, b), name in product(self._products, ("commutative", "units", "growth")):
            yield name, a, b, ""
        # A division's own product, of quotient and divisor, needs no further lemma.
        own = {pair for (_, b), q in self._quotients.items() for pair in ((q, b), (b, q))}
        stated = [pair for pair in self._products if pair not in own]
        divisors = dict.fromkeys(b for _, b in self._quotients)
        yield from (("cancel a factor", a, b, "") for a, b in self._products if divisors)
        for (a, b), (other, c) in permutations(stated, 2):
            if a == other and divisors:
                yield "cancel a common factor", a, b, c
        for (a, b), c in product(self._quotients, divisors):
            if b != c:
                yield from ((name, a, b, c) for name in ("divide twice", "remainder by a divisor"))
        for (a, b), c in product(stated, divisors):
            yield "divide a factor exactly", a, b, c
        for (a, b), c in product(stated, dict.fromkeys(c for _, c in stated)):
            if c not in (a, b):
                yield "associative", a, b, c
