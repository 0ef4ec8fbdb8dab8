"""Text that CHECK lines habitually leave out, because it can be written in one way only."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rewrites.review.filecheck.patterns import CheckLine, Piece, Wildcard
from semantics.ir import Function, Op, walk

Line = list[CheckLine]  # a check, and the CHECK-SAMEs after it

_NAME_ALONE = re.compile(r'(?P<results>.*=\s*|\s*)"?(?P<name>\w+\.[\w.]+)"?\(?')
_BRACELESS = re.compile(r"\bscf\.(?:if|for) .*-> \([^()]*\)$")
_THEN = re.compile(r"\bscf\.if .*->")


def with_braces(lines: list[Line]) -> Iterator[Line]:
    """A yield ends its region, and an `scf.if` with results has an else."""
    regions: list[bool] = []  # whether each open one must be followed by an else
    after_yield: CheckLine | None = None
    for line in lines:
        text = " ".join(each.fixed_text for each in line).strip()
        if _BRACELESS.search(text):
            line, text = (
                [*line[:-1], replace(line[-1], pieces=(*line[-1].pieces, " {"))],
                f"{text}{{",
            )
        elif re.fullmatch(r"(?:\} )?else(?: \{)?", text):
            line, text = [replace(line[0], pieces=("} else {",))], "} else {"
        if after_yield and regions and not text.startswith(("}", "^")):
            has_else = regions.pop()
            regions += [False] * has_else
            yield [replace(after_yield, pieces=("} else {" if has_else else "}",))]
        if text.startswith("}") and regions:
            regions.pop()
        if text.endswith("{"):
            regions.append(bool(_THEN.search(text)))
        after_yield = line[0] if text.startswith("scf.yield") else None
        yield line


def with_test_ops(lines: list[Line], source: Function, taken: list[str]) -> Iterator[Line]:
    """`consume.witness` alone is the source's op: passes can change only its operands."""
    forms: dict[str, tuple[Piece, ...] | None] = {}  # None where the name does not settle it
    for op in walk(source.body):
        if not op.registered:
            form = None if op.attributes or op.regions else _generic_form(op)
            forms[op.name] = form if forms.get(op.name, form) == form else None
    for line in lines:
        *before, last = line[0].pieces or ("",)
        found = _NAME_ALONE.fullmatch(last) if len(line) == 1 and isinstance(last, str) else None
        if found and (form := forms.get(found["name"])):
            taken.append(f"Line {line[0].line} is taken to keep the types that its op has now.")
            yield [replace(line[0], pieces=(*before, found["results"], *form))]
        else:
            yield line


def _generic_form(op: Op) -> tuple[Piece, ...]:
    any_values = [piece for _ in op.operands for piece in (", ", "%", Wildcard(".*"))][1:]
    operands, results = (", ".join(str(v.type) for v in side) for side in (op.operands, op.results))
    return (f'"{op.name}"(', *any_values, f") : ({operands}) -> ({results})")
