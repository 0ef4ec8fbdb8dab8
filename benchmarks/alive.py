"""A pair as LLVM IR, and Alive2's verdict on it."""

import re
import subprocess
import tempfile
from pathlib import Path

from iree.compiler import ir

from benchmarks.processes import measure

_LLVM_NUMBER = re.compile(r"(vector<\d+x)?(i\d+|bf16|f16|f32|f64)>?")


def _with_opaque_operands(text: str) -> str:
    """Lowering folds, and would erase the rewrite under test; it does not see through a bitcast."""

    def hide(op: ir.Operation) -> ir.WalkResult:
        if op.name.startswith(("arith.", "math.", "vector.")):
            for position, operand in enumerate(list(op.operands)):
                if _LLVM_NUMBER.fullmatch(str(operand.type)):
                    place = {"loc": op.location, "ip": ir.InsertionPoint(op)}
                    same = ir.Operation.create("llvm.bitcast", [operand.type], [operand], **place)
                    op.operands[position] = same.result
        return ir.WalkResult.ADVANCE

    module = ir.Module.parse(text, ir.Context())
    module.operation.walk(hide)
    return str(module)


def to_llvm(path: Path) -> str | None:
    """None if MLIR 22 cannot lower the pair."""
    text = path.read_text(encoding="utf-8")
    expands = ["--arith-expand"] if re.search(r"arith\.(ceil|floor)div", text) else []
    passes = ["--convert-scf-to-cf", "--convert-to-llvm=allow-pattern-rollback=0"]
    text = _with_opaque_operands(text)
    for command in (
        ["mlir-opt-22", *expands, *passes, "--reconcile-unrealized-casts"],
        ["mlir-translate-22", "--mlir-to-llvmir"],
    ):
        done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
        if done.returncode:
            return None
        text = done.stdout
    return text


def verdict(alive_tv: Path, llvm: str, timeout: int) -> tuple[str, float] | None:
    """The verdict and its CPU time, or None if Alive2 does not accept the pair."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pair.ll")
        path.write_text(llvm, encoding="utf-8")
        flags = "--disable-undef-input", f"--smt-to={timeout * 1000}"
        run = measure(alive_tv, *flags, path, limit=3 * timeout, with_errors=True)
    if run.wall >= 3 * timeout or re.search("ERROR: (Timeout|SMT|Couldn't prove)", run.output):
        return "unknown", run.cpu
    for phrase, found in (
        ("always UB", "vacuous"),
        ("seems to be correct", "proved"),
        ("doesn't verify", "refuted"),
    ):
        if phrase in run.output:
            return found, run.cpu
    return None
