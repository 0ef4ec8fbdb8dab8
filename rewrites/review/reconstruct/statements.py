"""The ops that a test's CHECK lines list, with every value named or marked as open."""

import re
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import count

from rewrites.mlir.lexing import BRACKETS, STRING, split_commas
from rewrites.review.filecheck.header import Signature, read_header, stated_types
from rewrites.review.filecheck.patterns import MAX_PATTERN_LENGTH, CheckLine, Use, Wildcard
from rewrites.review.filecheck.spelling import JOIN, MARK, VALUE, Speller, TooLoose
from rewrites.review.patch.cases import is_heading
from rewrites.review.reconstruct.implied import with_braces, with_test_ops
from semantics.ir import Function

MAX_CHECK_LINES = 2_000

GAP = "\x01"  # text that the pattern skips
OPEN = "%?"  # an operand that could be any value; a number after it tells them apart
OPERAND = re.compile(r"%\?\d*|%[\w$.-]+(?:#\d+)?")

_NAMED = rf"(?:{VALUE.pattern}|{MARK})(?::(?:\d{{1,3}}|{MARK}))?"
_RESULTS = re.compile(rf"{MARK}? *?((?:{_NAMED}(?:, *{_NAMED})*)?) *= *")
_MORE_HEADER = re.compile(rf"\(?(?:{VALUE.pattern}|{MARK}) ?: ?[a-z!]|\)|->|\{{$")
_RETURN = re.compile(r"(?:(?:func|llvm|gpu)\.)?return\b|spirv\.Return(?:Value)?\b")
_OP_NAME = re.compile(r'"?\w+\.[\w.]*\w|call\b|[}^]')
_STRUCTURE = re.compile(r"^\}|\{$|\^|@|^\w+\.(?:\w*yield|condition|terminator)\b")
_CUT_FLOAT = re.compile(rf"(?<![\w%.])(\d+\.\d*+)(?:{GAP}|(?:e[-+]?\d?)?$)")


class Kind(Enum):
    OP = auto()
    RETURN = auto()
    STRUCTURE = auto()  # opens or closes a region, branches, yields or calls


@dataclass(frozen=True)
class Statement:
    check: CheckLine
    kind: Kind
    results: tuple[str, ...]  # as they are written before the `=`
    body: str
    types: str | None = None  # what follows the colon, if there is one
    ends: bool = False  # the pattern ends in `{{$}}`
    declared: tuple[str, ...] = ()  # the block arguments that it brings in

    @property
    def may_hide_text(self) -> bool:
        ends = self.ends or self.body.endswith((" true", " false"))
        return GAP in self.body or (self.types is None and not ends)

    @property
    def operands(self) -> list[str]:
        found = OPERAND.findall(re.sub(STRING, "", f"{self.body} {self.types or ''}"))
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
        self.speller = Speller()
        self.values = {f"%arg{at}": name for at, name in enumerate(listed.arguments)}
        self.names = set(listed.arguments)
        self.groups: set[str] = set()  # the names that stand for several results
        self.numbers = count()

    def read(self, source: Function) -> Listed:
        lines = self._lines()
        header = lines.pop(0) if lines and is_heading(lines[0][0]) else []
        while lines and _MORE_HEADER.match(lines[0][0].fixed_text.replace("\0", "\U000f0000")):
            header += lines.pop(0)
        self._header(header)
        statements = self.listed.statements
        for line in with_braces(list(with_test_ops(lines, source, self.listed.taken))):
            text = JOIN.join(map(self.speller.spell, line))
            if statements and statements[-1].kind is Kind.RETURN and text.startswith("}"):
                break
            statements += [self._statement(line[0], text) for _ in range(line[0].count)]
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
        text = JOIN.join(map(self.speller.spell, line))
        self.listed.signature, bound = read_header(text, self.speller, self.listed.signature, used)
        self.values |= {key: self.listed.arguments[at] for key, at in bound.items() if key}

    def _add_return(self) -> None:
        statements = self.listed.statements
        if last := statements[-1] if statements[-1].body == "}" else None:
            opened = sum(each.body.count("{") - each.body.count("}") for each in statements)
            if opened < 0:
                statements.remove(last)
        line = max(each.line for each in self.checks) + 1
        operands = [OPEN] * len(self.listed.signature.results)
        unwritten = CheckLine(line, "", "", (), "")
        statements.append(Statement(unwritten, Kind.RETURN, (), f"return {', '.join(operands)}"))
        if operands:
            self.listed.loose.append("No CHECK line says what the function returns.")

    def _statement(self, check: CheckLine, text: str) -> Statement:
        text, ends = self._without_anchor(text)
        named = _RESULTS.match(text)
        rest = text[named.end() :] if named else re.sub(rf"^{MARK} ?", "", text)
        rest = rest.lstrip(JOIN)
        if not (_RETURN.match(rest) or _OP_NAME.match(rest)):
            raise TooLoose("does not name an op in full", check)
        rest = re.sub(rf"\^({MARK})", lambda m: f"^{self.speller.piece(m[1]).name}", rest)
        rest, declared = self._name_values(check, rest)
        results = tuple(self._result(each) for each in split_commas(named[1] if named else ""))
        body, types = _split_types(re.sub(MARK, GAP, rest))
        if _RETURN.match(body):
            return self._return(check, body, types)
        if _STRUCTURE.search(re.sub(STRING, "", rest)):
            whole = rest.replace(JOIN, " ")
            if re.search(MARK, whole):
                raise TooLoose("has a wildcard where the structure of a region is", check)
            return Statement(check, Kind.STRUCTURE, results, whole, declared=declared)
        body = self._checked_gaps(check, self._whole_floats(check, body, types))
        return Statement(check, Kind.OP, results, body, types, ends)

    def _without_anchor(self, text: str) -> tuple[str, bool]:
        last = self.speller.piece(text[-1]) if re.fullmatch(MARK, text[-1:]) else None
        if isinstance(last, Wildcard) and last.regex.strip(" *") == "$":
            return text[:-1].rstrip(), True
        return text, False

    def _name_values(self, check: CheckLine, text: str) -> tuple[str, tuple[str, ...]]:
        declared = []

        def name(token: re.Match[str]) -> str:
            if not token["value"]:
                return token[0]
            after = text[token.end() :]
            if after.startswith(" = ") or (text.startswith("^") and after.startswith(":")):
                declared.append(self._define(token["value"]))
                return declared[-1]
            value = self._operand(check, token["value"])
            if value in self.groups and not token["index"]:
                raise TooLoose("does not say which of several results it uses", check)
            return value if value.startswith(OPEN) else value + (token["index"] or "")

        pattern = rf"{STRING}|(?P<value>{VALUE.pattern})(?P<index>#\d+)?"
        return re.sub(pattern, name, text), tuple(declared)

    def _operand(self, check: CheckLine, token: str) -> str:
        mention = self.speller.mention(token)
        key = mention.key
        if not mention.matches_any:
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

    def _result(self, written: str) -> str:
        token, _, size = written.partition(":")
        token = token if token.startswith("%") else self.speller.as_value(token)
        name = self._define(token)
        if size not in ("", "1"):
            self.groups.add(name)
        return name + (f":{size}" if size.isdecimal() else "")

    def _define(self, token: str) -> str:
        key = self.speller.mention(token).key
        name = stem = f"%{key.lstrip('%') or 'v'}"
        while name in self.names:
            name = (
                f"%v{next(self.numbers)}" if stem[1].isdigit() else f"{stem}_{next(self.numbers)}"
            )
        self.names.add(name)
        self.values[key] = name
        return name

    def _return(self, check: CheckLine, body: str, types: str | None) -> Statement:
        operands = OPERAND.findall(body)
        signature = self.listed.signature
        written = split_commas(types or "")
        if operands and len(written) == len(operands):
            signature = replace(signature, results=stated_types(written, signature.results))
            self.listed.signature = signature
        if missing := len(signature.results) - len(operands):
            skips = re.search(rf"[{GAP}{JOIN}].*%", body) or types is not None
            if missing < 0 or (skips and operands):
                raise TooLoose("does not show which result is which", check)
            self._loose(check, "stops before it has named every result")
        body = f"return {', '.join(operands + [OPEN] * missing)}"
        return Statement(check, Kind.RETURN, (), body)

    def _whole_floats(self, check: CheckLine, body: str, types: str | None) -> str:
        """MLIR prints 0.25 as 2.500000e-01, so the digits before a cut do not fix a float."""

        def whole(cut: re.Match[str]) -> str:
            if types is not None and not cut[0].endswith(GAP):
                return cut[0]
            if float(cut[1]):
                self._loose(check, f"gives only the first digits of {cut[1]}")
            else:
                self.listed.taken.append(f"The {cut[1]} of line {check.line} is taken as zero.")
            return cut[1]

        return _CUT_FLOAT.sub(whole, body)

    def _checked_gaps(self, check: CheckLine, body: str) -> str:
        """A gap may stand for operands or flags, but not for a part of a literal or a name."""
        depth = 0
        pieces: list[str] = []
        for token in re.finditer(rf"{STRING}|{OPERAND.pattern}|->|[\w.]+|.", body):
            text = token[0]
            depth += (text in ("<", "[", "{")) - (text in (">", "]", "}"))
            if GAP in text:
                before, after = pieces[-1] if pieces else "", body[token.end() :]
                if depth or text != GAP or re.match(r"\w", before) or re.match(r"[\w-]", after):
                    raise TooLoose("has a wildcard in a name, a constant or an attribute", check)
            pieces.append((" " if depth else f" {GAP} ") if text == JOIN else text)
        return "".join(pieces).strip()

    def _loose(self, check: CheckLine, why: str) -> None:
        self.listed.loose.append(f"Too loose: {check}, {why}.")


def _split_types(text: str) -> tuple[str, str | None]:
    depth = 0
    for token in re.finditer(rf"{BRACKETS}|(?P<colon>:)", text):
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
        if token.lastgroup == "colon" and not depth:
            types = text[token.end() :].strip(f" {JOIN}").replace(JOIN, " ")
            return text[: token.start()].rstrip(), re.sub(" +", " ", types)
    return text, None
