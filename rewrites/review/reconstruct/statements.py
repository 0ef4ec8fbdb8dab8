"""The ops that a test's CHECK lines list, with every value named or marked as open."""

import re
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import count

from rewrites.mlir.lexing import SSA_NAME, STRING, split_commas
from rewrites.mlir.ops import RETURN
from rewrites.review.filecheck.header import Signature, read_header, stated_types
from rewrites.review.filecheck.patterns import (
    MAX_PATTERN_LENGTH,
    CheckLine,
    TooLoose,
    Use,
)
from rewrites.review.filecheck.tokens import (
    Gap,
    Skip,
    Token,
    Tokenizer,
    Value,
    leading_text,
    segments,
    split_at,
    stripped,
)
from rewrites.review.patch.cases import is_heading
from rewrites.review.reconstruct.gaps import text_around_gaps, with_whole_floats
from rewrites.review.reconstruct.implied import with_braces, with_test_ops
from rewrites.review.reconstruct.line_ends import WrittenResult, split_results, without_anchor
from semantics.ir import Function

MAX_CHECK_LINES = 2_000

OPEN = "%?"  # an operand that could be any value; a number after it tells them apart
OPERAND = re.compile(rf"%\?\d*|{SSA_NAME}(?:#\d+)?")

_MORE_HEADER = re.compile(r"\(?(?:%[\w$.…-]+|…) ?: ?[a-z!]|\)|->|\{$")
_RETURN = re.compile(RETURN)
_OP_NAME = re.compile(r'"?\w+\.[\w.]*\w|call\b|[}^]')
_STRUCTURE = re.compile(r"^\}|\{$|\^|@|^\w+\.(?:\w*yield|condition|terminator)\b")


class Kind(Enum):
    OP = auto()
    RETURN = auto()
    STRUCTURE = auto()  # opens or closes a region, branches, yields or calls


@dataclass(frozen=True)
class Statement:
    check: CheckLine
    kind: Kind
    results: tuple[str, ...]  # as they are written before the `=`
    body: tuple[str, ...]  # the text around the gaps, of which there is one fewer
    types: tuple[str, ...] | None = None  # the same for what follows the colon, if there is one
    ends: bool = False  # the pattern ends in `{{$}}`
    declared: tuple[str, ...] = ()  # the block arguments that it brings in

    @property
    def text(self) -> str:
        """The body, with nothing in its gaps."""
        return " ".join(self.body)

    @property
    def may_hide_text(self) -> bool:
        ends = self.ends or self.text.endswith((" true", " false"))
        return len(self.body) > 1 or (self.types is None and not ends)

    @property
    def operands(self) -> list[str]:
        found = OPERAND.findall(re.sub(STRING, "", " ".join((*self.body, *(self.types or ())))))
        return [name for name in found if name not in self.declared]


@dataclass
class Listed:
    signature: Signature
    arguments: list[str]
    statements: list[Statement] = field(default_factory=list)
    loose: list[str] = field(default_factory=list)  # what is open, a sentence each
    taken: list[str] = field(default_factory=list)  # what was read into a line
    gapless: bool = False  # CHECK-NEXT leaves no room for an op that is not listed


def read_listed(checks: list[CheckLine], source: Function) -> Listed:
    if not checks:
        raise TooLoose("it has no CHECK lines")
    too_long = any(len(each.text) > MAX_PATTERN_LENGTH for each in checks)
    if too_long or sum(each.count for each in checks) > MAX_CHECK_LINES:
        raise TooLoose(
            f"it is past the limit of {MAX_CHECK_LINES} CHECK lines "
            f"of {MAX_PATTERN_LENGTH} characters"
        )
    signature = Signature(
        *(tuple(map(str, t)) for t in (source.argument_types, source.result_types))
    )
    arguments = [argument.name for argument in source.body[0].arguments]
    return _Reader(checks, Listed(signature, arguments)).read(source)


class _Reader:
    def __init__(self, checks: list[CheckLine], listed: Listed) -> None:
        self.checks = [each for each in checks if each.kind not in ("NOT", "EMPTY")]
        self.listed = listed
        self.tokenizer = Tokenizer()
        self.values = {f"%arg{at}": name for at, name in enumerate(listed.arguments)}
        self.names = set(listed.arguments)
        self.groups: set[str] = set()  # the names that stand for several results
        self.numbers = count()

    def read(self, source: Function) -> Listed:
        lines = self._lines()
        header = lines.pop(0) if lines and is_heading(lines[0][0]) else []
        while lines and _MORE_HEADER.match(lines[0][0].fixed_text):
            header += lines.pop(0)
        self._header(header)
        statements = self.listed.statements
        for line in with_braces(list(with_test_ops(lines, source, self.listed.taken))):
            tokens = self.tokenizer.tokens(line)
            if statements and statements[-1].kind is Kind.RETURN and tokens[:1] == ["}"]:
                break
            statements += [self._statement(line[0], tokens) for _ in range(line[0].count)]
        if not statements:
            raise TooLoose("its CHECK lines list no op")
        returns = any(each.kind is Kind.RETURN for each in statements)
        chained = all(each.check.kind == "NEXT" for each in statements)
        self.listed.gapless = bool(header) and returns and chained
        if not returns:
            self._add_return()
        return self.listed

    def _lines(self) -> list[list[CheckLine]]:
        lines: list[list[CheckLine]] = []
        for each in self.checks:
            if each.kind == "SAME" and lines:
                lines[-1].append(each)
            else:
                lines.append([each])
        return lines

    def _header(self, line: list[CheckLine]) -> None:
        used = {p.name for each in self.checks for p in each.pieces if isinstance(p, Use)}
        tokens, source = self.tokenizer.tokens(line), self.listed.signature
        self.listed.signature, bound = read_header(tokens, self.tokenizer, source, used)
        self.values |= {key: self.listed.arguments[at] for key, at in bound.items() if key}

    def _add_return(self) -> None:
        statements = self.listed.statements
        if last := statements[-1] if statements[-1].text == "}" else None:
            opened = sum(each.text.count("{") - each.text.count("}") for each in statements)
            if opened < 0:
                statements.remove(last)
        line = max(each.line for each in self.checks) + 1
        operands = [OPEN] * len(self.listed.signature.results)
        unwritten = CheckLine(line, "", "", (), "")
        statements.append(Statement(unwritten, Kind.RETURN, (), (f"return {', '.join(operands)}",)))
        if operands:
            self.listed.loose.append("No CHECK line says what the function returns.")

    def _statement(self, check: CheckLine, tokens: list[Token]) -> Statement:
        tokens, ends = without_anchor(tokens)
        written_results, tokens = split_results(tokens)
        head = leading_text(tokens)
        if not (_RETURN.match(head) or _OP_NAME.match(head)):
            raise TooLoose("does not name an op in full", check)
        tokens, declared = self._with_names(check, tokens)
        results = tuple(map(self._result, written_results))
        body, *others = split_at(tokens, ":")
        types = segments(stripped(tokens[len(body) + 1 :], " ", Skip())) if others else None
        body = stripped(body, " ")
        if _RETURN.match(head):
            return self._return(check, body, types)
        texts = segments(tokens)
        if _STRUCTURE.search(re.sub(STRING, "", " ".join(texts))):
            if len(texts) > 1:
                raise TooLoose("has a wildcard where the structure of a region is", check)
            return Statement(check, Kind.STRUCTURE, results, texts, declared=declared)
        body, cut_floats = with_whole_floats(body, has_types=types is not None)
        for digits in cut_floats:
            if float(digits):
                self._loose(check, f"gives only the first digits of {digits}")
            else:
                self.listed.taken.append(f"The {digits} of line {check.line} is taken as zero.")
        return Statement(check, Kind.OP, results, text_around_gaps(check, body), types, ends)

    def _with_names(
        self, check: CheckLine, tokens: list[Token]
    ) -> tuple[list[Token], tuple[str, ...]]:
        """With a name for each value and block, and the names of the values that it declares."""
        named: list[Token] = []
        declared = []
        for at, token in enumerate(tokens):
            if isinstance(token, Gap) and named[-1:] == ["^"]:
                named.append(token.piece.name)
            elif not isinstance(token, Value):
                named.append(token)
            elif tokens[at + 1 : at + 4] == [" ", "=", " "] or (
                tokens[0] == "^" and tokens[at + 1 : at + 2] == [":"]
            ):
                declared.append(self._define(token))
                named.append(declared[-1])
            else:
                name = self._operand(check, token)
                if name in self.groups and not token.index:
                    raise TooLoose("does not say which of several results it uses", check)
                named.append(name if name.startswith(OPEN) else name + token.index)
        return named, tuple(declared)

    def _operand(self, check: CheckLine, value: Value) -> str:
        key = value.key
        if not value.matches_any:
            if key not in self.values:
                shown = key if key.startswith("%") else f"[[{key}]]"
                raise TooLoose(f"uses {shown}, which no CHECK line of this test defines", check)
            return self.values[key]
        if not key:
            why = "leaves an operand open"
        elif key in self.values:
            why = f"binds {key} anew, so it matches any value; `[[{key}]]` would use the old one"
        else:
            why = f"binds {key} for the first time in an operand, so it matches any value"
        self._loose(check, why)
        self.values[key] = f"{OPEN}{next(self.numbers)}"
        return self.values[key]

    def _result(self, written: WrittenResult) -> str:
        value, size = written
        name = self._define(value if isinstance(value, Value) else self.tokenizer.as_value(value))
        if size not in (None, "1"):
            self.groups.add(name)
        return f"{name}:{size}" if isinstance(size, str) else name

    def _define(self, value: Value) -> str:
        key = value.key
        name = stem = f"%{key.lstrip('%') or 'v'}"
        while name in self.names:
            name = (
                f"%v{next(self.numbers)}" if stem[1].isdigit() else f"{stem}_{next(self.numbers)}"
            )
        self.names.add(name)
        self.values[key] = name
        return name

    def _return(
        self, check: CheckLine, body: list[Token], types: tuple[str, ...] | None
    ) -> Statement:
        places = [at for at, token in enumerate(body) if OPERAND.fullmatch(str(token))]
        operands = [str(body[at]) for at in places]
        signature = self.listed.signature
        written = split_commas(types[0]) if types and len(types) == 1 else []
        if operands and len(written) == len(operands):
            signature = replace(signature, results=stated_types(written, signature.results))
            self.listed.signature = signature
        if missing := len(signature.results) - len(operands):
            skips = not all(isinstance(token, str) for token in body[: max(places, default=0)])
            if missing < 0 or (operands and (skips or types is not None)):
                raise TooLoose("does not show which result is which", check)
            self._loose(check, "stops before it has named every result")
        text = f"return {', '.join(operands + [OPEN] * missing)}"
        return Statement(check, Kind.RETURN, (), (text,))

    def _loose(self, check: CheckLine, why: str) -> None:
        self.listed.loose.append(f"Too loose: {check}, {why}.")
