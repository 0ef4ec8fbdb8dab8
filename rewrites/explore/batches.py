"""Running mlir-opt on hundreds of variants a launch, when many are invalid and some crash it."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import compress

from rewrites.mlir.tool import GENERIC_FORM, Tool
from rewrites.text import SPLIT_MARKER, Crashed, InputError, TimedOut

_QUICK = ("--mlir-disable-threading", "--mlir-print-op-on-diagnostic=false")
# A program that dies loses what it has buffered. A marker longer than the buffer flushes it, so
# the outputs then end just before the text that killed it.
_FLUSHING = f"--output-split-marker={SPLIT_MARKER}\n{'/' * 8192}"
_MOST_HANGS = 8


def run_batch(tool: Tool, texts: Sequence[str], flags: Sequence[str]) -> list[str | InputError]:
    """The output for each text: empty if the program rejects it, an error if it dies or hangs.

    Unlike `Tool.run`, this spends no launch on learning why a text was rejected.
    """
    outputs: list[str | InputError] = []
    pending, hangs, has_died = [texts] if texts else [], 0, False
    while pending:
        group = pending.pop()
        if len(group) == 1:
            (output,) = tool.run(group, flags)
            outputs.append(output if isinstance(output, str | Crashed | TimedOut) else "")
            continue
        try:
            finished = tool.run_once(group, (*_QUICK, *[_FLUSHING] * has_died, *flags))
        except TimedOut:
            if (hangs := hangs + 1) > _MOST_HANGS:
                raise
            finished, has_died = [], True
        outputs += finished
        if rest := group[len(finished) :]:
            crash = next((each for each in outputs if isinstance(each, Crashed)), None)
            if has_died and finished and crash:  # one launch to hear how it dies is enough
                outputs.append(crash)
                rest, cut = rest[1:], 0
            else:
                cut = 0 if not has_died else 1 if finished else len(rest) // 2
            pending += filter(None, (rest[cut:], rest[:cut]))
            has_died = True
    return outputs


@cache
def enum_cases(tool: Tool, template: str) -> list[str]:
    """The keywords that fit the `{}` of an enum attribute. MLIR lists them if given another."""
    (output,) = tool.run([f'"some.op"() {{case = {template.format("none_such")}}} : () -> ()'], ())
    cases = isinstance(output, InputError) and re.search(r"one of:? (.*)", output.message)
    return re.findall(r"\w+", cases[1]) if cases else []


@cache
def unknown_ops(tool: Tool, names: tuple[str, ...]) -> frozenset[str]:
    """Those that it accepts even without operands, as some dialects do any op that they lack."""
    outputs = run_batch(tool, [f'"{name}"() : () -> ()' for name in names], [GENERIC_FORM])
    accepted = (bool(output) and isinstance(output, str) for output in outputs)
    return frozenset(compress(names, accepted))
