"""Running mlir-opt on hundreds of variants a launch, when many are invalid and some crash it."""

import re
from collections.abc import Sequence
from functools import cache

from rewrites.mlir.tool import Tool
from rewrites.text import Crashed, InputError, TimedOut

_QUICK = ("--mlir-disable-threading", "--mlir-print-op-on-diagnostic=false")
_BUFFERED = 8  # about so many outputs are lost with the buffer of a program that dies
_MOST_HANGS = 6


def run_batch(tool: Tool, texts: Sequence[str], flags: Sequence[str]) -> list[str | InputError]:
    """The output for each text. It is empty if the program rejects the text, and an error if the
    program dies or hangs on it. Unlike `Tool.run`, this spends no launch on learning why.
    """
    outputs: list[str | InputError] = []
    pending, hangs = [texts] if texts else [], 0
    while pending:
        group = pending.pop()
        if len(group) == 1:
            (output,) = tool.run(group, flags)
            is_rejected = not isinstance(output, str | Crashed | TimedOut)
            outputs.append("" if is_rejected else output)
            continue
        try:
            finished = tool.run_once(group, (*_QUICK, *flags))
        except TimedOut:
            if (hangs := hangs + 1) > _MOST_HANGS:
                raise
            finished = []
        outputs += finished
        if rest := group[len(finished) :]:
            cut = min(_BUFFERED, len(rest) // 2) if finished else len(rest) // 2
            pending += filter(None, (rest[cut:], rest[:cut]))
    return outputs


@cache
def enum_cases(tool: Tool, template: str) -> list[str]:
    """The keywords that fit the `{}` of an enum attribute. MLIR lists them if given another."""
    (output,) = tool.run([f'"some.op"() {{case = {template.format("none_such")}}} : () -> ()'], ())
    cases = isinstance(output, InputError) and re.search(r"one of:? (.*)", output.message)
    return re.findall(r"\w+", cases[1]) if cases else []
