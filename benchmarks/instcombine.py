"""Pairs from LLVM's InstCombine tests: each function before and after the pass, in both IRs."""

import random
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

_COMMENT = re.compile(r"[ \t]*;.*")
_DEFINITION = re.compile(r"^define .*?@(?P<name>[\w.]+)\((?s:.*?)^\}", re.MULTILINE)
_DECLARATION = re.compile(r"^declare .*?@(?P<name>[\w.]+)\(.*\)", re.MULTILINE)
# What one of the tools cannot check, and what is lost on the way to MLIR's llvm dialect.
_LEFT_OUT = {
    "memory": r"\bptr\b|\baddrspace\b",
    "undef": r"\bundef\b",
    "branches": r"\bphi\b",
    "types": r"\b(?:vscale|x86_fp80|ppc_fp128)\b",
    "library calls": r"call [^@\n]*@(?!llvm\.|use)",
    "lost on import": r"\b(?:samesign|nofpclass)\b|range\(|!\w|#\d+ *\{",
}


def _opt(test: Path, passes: str) -> str:
    printed = subprocess.check_output(["opt-22", "-S", f"-passes={passes}", test], text=True)
    return re.sub(r"\n\n+", "\n", _COMMENT.sub("", printed))


def _by_name(pattern: re.Pattern[str], text: str) -> dict[str, str]:
    return {found["name"]: found[0] for found in pattern.finditer(text)}


def _pairs_in(test: Path) -> Iterator[str]:
    before, after = _opt(test, "verify"), _opt(test, "instcombine<no-verify-fixpoint>")
    targets, declarations = _by_name(_DEFINITION, after), _by_name(_DECLARATION, before + after)
    for name, source in _by_name(_DEFINITION, before).items():
        sides = {"src": source, "tgt": targets[name]}.items()
        text = "\n".join(body.replace(f"@{name}(", f"@{side}(", 1) for side, body in sides)
        if source != targets[name] and not re.search("|".join(_LEFT_OUT.values()), text):
            used = (line for callee, line in sorted(declarations.items()) if f"@{callee}(" in text)
            yield "\n".join([f"; {test.name} {name}", re.sub(r" #\d+", "", text), *used, ""])


def write_sample(tests: Path, count: int, folder: Path) -> None:
    """N.ll and N.mlir for a seeded sample. The few that MLIR cannot import are left out."""
    pairs = [pair for test in sorted(tests.glob("*.ll")) for pair in _pairs_in(test)]
    random.Random(0).shuffle(pairs)
    for number, pair in enumerate(pairs[:count]):
        command = ["mlir-translate-22", "--import-llvm"]
        imported = subprocess.run(command, input=pair, capture_output=True, text=True, check=False)
        if not imported.returncode:
            (folder / f"{number}.ll").write_text(pair, encoding="utf-8")
            (folder / f"{number}.mlir").write_text(imported.stdout, encoding="utf-8")
