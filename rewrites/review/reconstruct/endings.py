"""What could stand in the parts of a line that its pattern skips or never reaches."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

from rewrites.mlir.lexing import SSA_NAME
from rewrites.review.filecheck.patterns import CheckLine
from rewrites.review.reconstruct.statements import OPEN, Statement

_MOST_OPERANDS = 3  # that one gap may stand for
_MOST_FILLINGS = 200

_SOURCE_LINE = re.compile(
    rf'^\s*(?:%[^=]*= *)?"?(?P<op>\w+\.[\w.]+)[^:]*{SSA_NAME}(?![\w$.-])(?:#\d+)?\)?+'
    r"(?P<suffix>(?:[^%:{]|\{[^%\n]*\})*?) *(?::|$)"
)


@dataclass(frozen=True)
class Suffix:
    """What an op of the source has between its operands and its types: flags, a mode, a mask."""

    op: str
    text: str

    def suits(self, body: str) -> bool:
        """Any op parses with an attribute dictionary, so that goes only to its own kind."""
        return not self.text.lstrip().startswith(("{", "<{")) or body.lstrip('"').startswith(
            self.op
        )


def source_suffixes(code: str, checks: list[CheckLine]) -> list[Suffix]:
    """A pass tends to carry these over, so a line that stops before them leaves them open."""
    found = []
    for line in code.split("\n")[1:]:
        if (match := _SOURCE_LINE.match(line[:1000])) and match["suffix"].strip():
            found.append(Suffix(match["op"], match["suffix"]))
            for flags in re.findall(r"fastmath<[\w, ]*>", match["suffix"]):
                lowered = f" {{fastmathFlags = #llvm.{flags}}}"
                found += [Suffix("llvm.f", lowered), Suffix("llvm.intr.", lowered)]
    banned = [each.fixed_text for each in checks if each.kind == "NOT" and each.fixed_text]
    return [s for s in dict.fromkeys(found) if not any(word in s.text for word in banned)]


def fillings(statement: Statement, suffixes: list[Suffix]) -> Iterator[tuple[str, bool]]:
    """Each way to write the body in full, the shortest first, and whether it adds anything."""
    body = statement.text
    is_cut_short = statement.types is None and not statement.ends
    first, *pieces = (*statement.body, "") if is_cut_short else statement.body
    pieces = [*filter(str.strip, pieces[:-1]), *pieces[-1:]]  # two gaps in a row are one
    flags = [suffix.text for suffix in suffixes if suffix.suits(body)]
    befores = [first, *pieces[:-1]]
    unclosed = body.count("(") > body.count(")")
    options = [
        _fillers(before, flags, close=unclosed and at == len(pieces) - 1)
        for at, before in enumerate(befores[: len(pieces)])
    ]
    for number, chosen in enumerate(islice(product(*options), _MOST_FILLINGS)):
        text = first + "".join(filler + piece for filler, piece in zip(chosen, pieces, strict=True))
        yield re.sub(" +", " ", text).strip(), number > 0


def _fillers(before: str, flags: list[str], *, close: bool) -> list[str]:
    lists = [", ".join([OPEN] * size) for size in range(1, _MOST_OPERANDS + 1)]
    end = before.rstrip()
    if end.endswith((",", "(")):
        operands = [f" {each}" for each in lists]
    elif "%" in end:
        operands = [f", {each}" for each in lists]
    else:
        operands = [form.format(each) for each in lists for form in (" {}", ", {}", "({})")]
    return [each + ")" * close + flag for each in ["", *operands] for flag in ["", *flags]]
