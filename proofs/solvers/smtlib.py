"""Terms as standard SMT-LIB, with no operator that is private to one solver."""

from semantics.floats.formats import FloatFormat, Rounding
from semantics.terms import BOOL, Sort, Term
from semantics.terms.traversal import subterms


class Script:
    """A formula's declarations, definitions and assertion, without `check-sat`."""

    def __init__(self, formula: Term) -> None:
        self.terms = subterms([formula])
        self.names: dict[Term, str] = {}
        self._functions: dict[tuple[object, ...], str] = {}
        self._lines: list[str] = []
        for term in self.terms:
            self.names[term] = _literal(term) if term.is_constant else self._define(term)
        self._lines.append(f"(assert {self.names[formula]})")
        self.formats = {term.sort for term in self.terms if isinstance(term.sort, FloatFormat)}
        logic = f"QF_{'UF' * bool(self._functions)}BV{'FP' * bool(self.formats)}"
        self.text = "\n".join(
            [f"(set-logic {'ALL' if logic == 'QF_UFBVFP' else logic})", *self._lines, ""]
        )

    def _define(self, term: Term) -> str:
        name, sort = f"t{len(self.names)}", _sort(term.sort)
        args = [self.names[arg] for arg in term.args]
        if term.op == "variable":
            self._lines.append(f"(declare-const {name} {sort}) ; {term.payload!a}")
        elif term.op == "to_bits":  # SMT-LIB converts only the other way
            format = term.args[0].format
            nan = f"(_ bv{format.nan} {format.width})"
            self._lines += [
                f"(declare-const {name} {sort})",
                f"(assert (= ({_to_fp(format)} {name}) {args[0]}))",
                f"(assert (=> (fp.isNaN {args[0]}) (= {name} {nan})))",
            ]
        else:
            body = _extreme(*args, *term.payload) if term.op == "extreme" else None
            body = body or f"({self._operator(term)} {' '.join(args)})"
            self._lines.append(f"(define-fun {name} () {sort} {body})")
        return name

    def _operator(self, term: Term) -> str:
        op, payload = term.op, term.payload
        mode = f" {payload.value}" if isinstance(payload, Rounding) else ""
        match op:
            case "extract":
                return f"(_ extract {payload + term.width - 1} {payload})"
            case "zero_extend" | "sign_extend":
                return f"(_ {op} {term.width - term.args[0].width})"
            case "from_bits" | "convert" | "from_signed":
                return _to_fp(term.format) + mode
            case "from_unsigned":
                return _to_fp(term.format, "_unsigned") + mode
            case "fp.to_sbv" | "fp.to_ubv":
                return f"(_ {op} {term.width}){mode}"
            case "call":
                return self._function(term)
        return op + mode

    def _function(self, term: Term) -> str:
        signature = f"({' '.join(_sort(arg.sort) for arg in term.args)}) {_sort(term.sort)}"
        key = (term.payload.name, signature)
        if key not in self._functions:
            name = self._functions[key] = f"f{len(self._functions)}"
            self._lines.append(f"(declare-fun {name} {signature}) ; {term.payload.name!a}")
        return self._functions[key]


def _sort(sort: Sort) -> str:
    if isinstance(sort, FloatFormat):
        return f"(_ FloatingPoint {sort.exponent_bits} {sort.precision})"
    return "Bool" if sort == BOOL else f"(_ BitVec {sort})"


def _to_fp(format: FloatFormat, suffix: str = "") -> str:
    return f"(_ to_fp{suffix} {format.exponent_bits} {format.precision})"


def _literal(term: Term) -> str:
    if isinstance(term.sort, FloatFormat):
        return f"({_to_fp(term.sort)} #b{term.payload:0{term.sort.width}b})"
    if term.sort == BOOL:
        return "true" if term.payload else "false"
    return f"#b{term.payload:0{term.sort}b}"


def _extreme(*parts: object) -> str:
    """SMT-LIB's own fp.min leaves the sign of a zero open."""
    a, b, largest, number_wins = parts
    is_below = f"(or (fp.lt {a} {b}) (and (fp.isNegative {a}) (fp.isPositive {b})))"
    ordered = f"(ite {is_below} {b} {a})" if largest else f"(ite {is_below} {a} {b})"
    if_a, if_b = (b, a) if number_wins else (a, b)
    return f"(ite (fp.isNaN {a}) {if_a} (ite (fp.isNaN {b}) {if_b} {ordered}))"
