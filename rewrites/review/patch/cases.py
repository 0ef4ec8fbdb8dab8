"""Cut an excerpt of a lit file into tests: each a function and the CHECK lines about it."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from rewrites.mlir.lexing import STRING, symbols_in
from rewrites.mlir.ops import RETURN
from rewrites.mlir.outline import Outline
from rewrites.review.filecheck.patterns import CheckLine, read_check_line
from rewrites.review.patch.excerpts import Excerpt
from rewrites.text import Chunk, is_split_marker

_RETURN = re.compile(rf"\b{RETURN}")


@dataclass(frozen=True)
class FunctionText:
    name: str
    first: int
    last: int
    code: str
    chunk: int  # how many separators come before it

    @property
    def has_body(self) -> bool:
        return self.code.endswith("}") and bool(_RETURN.search(self.code) or "%" in self.code)


@dataclass
class Case:
    """A test under one call of FileCheck. Without a function, the patch shows only part of it."""

    line: int
    name: str
    function: FunctionText | None
    checks: list[CheckLine] = field(default_factory=list)
    callees: list[FunctionText] = field(default_factory=list)
    aliases: str = ""  # the definitions in its chunk, on one line
    prefixes: frozenset[str] = frozenset()  # empty unless the file has several sets of them
    run_line: str = ""  # the one that checks it, if the patch shows it


def changed_cases(excerpt: Excerpt, runs: list[frozenset[str]]) -> list[Case]:
    """The tests that have a line added or removed. `runs` are the prefix sets of the RUN lines."""
    layout = _Layout(excerpt)
    cases: dict[tuple[int, tuple[CheckLine, ...]], Case] = {}
    sets = runs or layout.guess_prefix_sets()
    for prefixes in sets:
        for case in layout.cases(prefixes):
            case.prefixes = prefixes if len(sets) > 1 else frozenset()
            cases.setdefault((case.line, tuple(case.checks)), case)
    checked = {case.function for case in cases.values() if case.checks}
    wanted = [case for case in cases.values() if case.checks or case.function not in checked]
    called = {callee for case in wanted for callee in case.callees}
    changed = [
        case
        for case in wanted
        if layout.is_changed(case)
        and (case.checks or not (case.function in called or layout.expects_error(case)))
    ]
    if (line := layout.first_stray_change(wanted)) and all(case.function for case in changed):
        changed.append(Case(line, f"line {line}", None))
    return sorted(changed, key=lambda case: case.line)


class _Layout:
    def __init__(self, excerpt: Excerpt) -> None:
        self.excerpt = excerpt
        self.lines = dict(enumerate(excerpt.lines, excerpt.start))
        self.written = [number for number, line in self.lines.items() if line.text.strip()]
        separators = (is_split_marker(line.text) for line in excerpt.lines)
        self.chunks = dict(enumerate(accumulate(map(int, separators)), excerpt.start))
        outline = Outline(Chunk("\n".join(line.text for line in excerpt.lines), "", excerpt.start))
        self.code = dict(enumerate(outline.code.split("\n"), excerpt.start))
        self.functions = list(self._functions(outline))
        self.defined = [function for function in self.functions if function.has_body]
        self.enclosing = {n: f for f in self.functions for n in range(f.first, f.last + 1)}
        self.by_name: dict[tuple[int, str], list[FunctionText]] = defaultdict(list)
        for function in self.functions:
            self.by_name[function.chunk, function.name].append(function)
        self.aliases: dict[int, str] = defaultdict(str)
        for _, (start, end) in outline.alias_definitions:
            definition = " ".join(outline.code[start:end].split())
            self.aliases[self.chunks[outline.line_of(start)]] += f"{definition} "

    def _functions(self, outline: Outline) -> Iterator[FunctionText]:
        """The ones that the excerpt holds whole, without any mail footer after them."""
        for name, (start, end) in outline.functions:
            code = outline.code[start:end]
            code = code[: code.rfind("}") + 1] or code
            bare = re.sub(STRING, "", code)
            if sum(map(bare.count, "({")) == sum(map(bare.count, ")}")) or self._is_whole:
                first = outline.line_of(start)
                code = "\n".join(line.rstrip() for line in code.split("\n"))
                yield FunctionText(name, first, first + code.count("\n"), code, self.chunks[first])

    def check_lines(self, prefixes: frozenset[str] | None) -> list[CheckLine]:
        found = (read_check_line(n, line.text, prefixes) for n, line in self.lines.items())
        return [check for check in found if check]

    def guess_prefix_sets(self) -> list[frozenset[str]]:
        """A prefix with labels of its own is a run; one without shares the labels of CHECK."""
        checks = self.check_lines(None)
        used = {each.prefix for each in checks}
        labelled = {each.prefix for each in checks if each.kind == "LABEL"}
        sets = [frozenset({p} if p in labelled else {p, "CHECK"}) for p in sorted(used - {"CHECK"})]
        shared = any("CHECK" in each for each in sets)
        alone = [frozenset({"CHECK"})] if not sets or ("CHECK" in used and not shared) else []
        return alone + sets

    def cases(self, prefixes: frozenset[str]) -> Iterator[Case]:
        checks = self.check_lines(prefixes)
        heads: dict[CheckLine, FunctionText | None] = {}
        labelled: set[FunctionText | None] = set()
        for each in filter(is_heading, checks):
            heads[each] = self._named_by(each, labelled)
            labelled.add(heads[each])
        cases = {f: Case(f.first, f.name, f) for f in self.functions}
        partial = []
        owner: Case | None = None
        for each in checks:
            if each in heads:
                named = heads[each]
                owner = cases[named] if named else None
                if not owner and not self._is_whole and (names := symbols_in(each.fixed_text)):
                    partial.append(owner := Case(each.line, names[0], None))
            elif (function := self._unlabelled_owner(each, owner)) and function not in labelled:
                owner = cases[function]
            if owner:
                owner.checks.append(each)
        yield from partial
        for function, case in cases.items():
            case.callees = self._callees(function)
            case.aliases = self.aliases[function.chunk]
            if self._is_cut(case):
                case.function = None
            if function.has_body:
                yield case

    @property
    def _is_whole(self) -> bool:
        return self.excerpt.starts_file and self.excerpt.ends_file

    def _named_by(self, heading: CheckLine, taken: set[FunctionText | None]) -> FunctionText | None:
        """A label stands just before its function, within it, or just after it."""
        text = heading.fixed_text
        words = symbols_in(text) or re.findall(r"([\w$.-]+)\W*$", text.partition("(")[0])
        if not words or re.search(r"\bmodule\b", text):
            return None
        near = (
            self.enclosing.get(heading.line),
            self._next(heading.line),
            self._last(heading.line),
        )
        close = [f for f in near if f and words[0] in f.name and f not in taken]
        exact = [f for f in close if f.name == words[0]]
        same_chunk = self.by_name[self.chunks[heading.line], words[0]]
        return next((f for f in [*exact, *same_chunk, *close] if f and f not in taken), None)

    def _unlabelled_owner(self, each: CheckLine, owner: Case | None) -> FunctionText | None:
        if inside := self.enclosing.get(each.line):
            return inside
        if owner and owner.checks:
            same_chunk = self.chunks[owner.checks[-1].line] == self.chunks[each.line]
            returned = any(_RETURN.search(check.fixed_text) for check in owner.checks[-5:])
            if same_chunk and (not returned or "}" in each.fixed_text or each.kind == "SAME"):
                return None
        following = self._next(each.line)
        if following and following.chunk == self.chunks[each.line]:
            return following
        return None if owner else self._last(each.line)

    def _next(self, line: int) -> FunctionText | None:
        at = bisect_right(self.defined, line, key=lambda function: function.first)
        return self.defined[at] if at < len(self.defined) else None

    def _last(self, line: int) -> FunctionText | None:
        at = bisect_left(self.defined, line, key=lambda function: function.last)
        return self.defined[at - 1] if at else None

    def _callees(self, function: FunctionText) -> list[FunctionText]:
        """Namesakes from other modules come too, so that MLIR refuses the test as ambiguous."""
        reached, names = [function], {function.name}
        for caller in reached:
            for name in symbols_in(caller.code):
                if name not in names:
                    reached += self.by_name[function.chunk, name]
                    names.add(name)
        return reached[1:]

    def _is_cut(self, case: Case) -> bool:
        """Whether some of its CHECK lines may lie beyond the excerpt."""
        first = min([case.line, *(each.line for each in case.checks)])
        headed = any(map(is_heading, case.checks))
        if not self.excerpt.starts_file and not headed and first == self.written[0]:
            return not self.lines[first].added or bool(case.checks)
        last = case.checks[-1].line if case.checks else 0
        return not self.excerpt.ends_file and last == self.written[-1]

    def _span(self, case: Case) -> list[int]:
        function = case.function or self.enclosing.get(case.line)
        own = range(function.first, function.last + 1) if function else [case.line]
        return sorted({*own, *(each.line for each in case.checks)})

    def expects_error(self, case: Case) -> bool:
        """A test of the verifier, which states no rewrite."""
        lines = (self.lines.get(number) for number in [case.line - 1, *self._span(case)])
        return any(line and "expected-error" in line.text for line in lines)

    def is_changed(self, case: Case) -> bool:
        span = self._span(case)
        added = any(self.lines[n].added for n in span)
        return added or any(self.lines[n].follows_removal for n in span[1:])

    def first_stray_change(self, cases: list[Case]) -> int | None:
        """A changed op or CHECK line of a function whose start or end the patch does not show."""
        if self._is_whole:
            return None
        owned = {number for case in cases for number in self._span(case)} | set(self.enclosing)
        for number, line in self.lines.items():
            matters = "%" in self.code[number] or read_check_line(number, line.text, None)
            if matters and (line.added or line.follows_removal) and number not in owned:
                return number
        return None


def is_heading(check: CheckLine) -> bool:
    return check.kind == "LABEL" or (
        check.kind in ("", "NEXT", "DAG")
        and bool(re.match(r"…? ?(?:(?:\w+\.)?func (?:\w+ )*)?@", check.fixed_text))
    )
