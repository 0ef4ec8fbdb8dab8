"""FORALL in a lit test: the passes run on each instance of the function."""

from collections.abc import Sequence
from dataclasses import replace

from rewrites.claim import BadInput, Claim, Verdict
from rewrites.files.axes import Axis, Instance, instances, label_of
from rewrites.files.conditions import conditions_for
from rewrites.files.directives import Directive
from rewrites.files.families import Tally
from rewrites.files.templates import Template
from rewrites.limits import MAX_PASS_INSTANCES
from rewrites.mlir.module import Definition
from rewrites.mlir.parsers import Parser
from rewrites.mlir.tool import Tool
from rewrites.passes.flags import Stage
from rewrites.passes.judging import judge, merged
from rewrites.passes.observing import changes_of
from rewrites.text import InputError


def claim_of_family(
    claim: Claim,
    function: Definition,
    axes: Sequence[Axis],
    layers: tuple[list[Directive], list[Directive]],
    tool: Tool,
    stages: Sequence[Stage],
) -> Claim:
    conditions = conditions_for(axes, *layers)
    for condition in (each for each in conditions if each.is_precondition):
        message = "in a lit test WHERE can only pick among types, since a pass cannot assume it"
        raise InputError(message, condition.line)
    template = Template((function, function), conditions, Parser(tool))
    tally = Tally(template, axes)
    valid = _read_instances(function, template, tally, tool)
    changes = changes_of(tool, stages, list(valid.values()))
    judged = {label: judge(claim, changes[each]) for label, each in valid.items()}
    parts = [_labelled(part, label) for label, part in judged.items()]
    settled = tuple(
        (label, part.settled)
        for label, part in judged.items()
        if isinstance(part, Claim) and part.settled and not (part.pairs and _is_unchanged(part))
    )
    family = replace(merged(tally.concluded(claim), parts), settled_instances=settled)
    if family.pairs and (
        unchanged := sum(not part.pairs and _is_unchanged(part) for part in parts)
    ):
        note = f"the passes leave {unchanged} of the {len(parts)} instances unchanged"
        family = replace(family, notes=(*family.notes, note))
    return family


def _read_instances(
    function: Definition, template: Template, tally: Tally, tool: Tool
) -> dict[str, Definition]:
    """The well-typed instances, by label."""
    wanted: list[Instance] = []
    for instance in filter(template.admits, instances(tally.axes)):
        wanted.append(instance)
        if len(wanted) > MAX_PASS_INSTANCES:
            message = f"under `opt` a family has at most {MAX_PASS_INSTANCES:,} instances"
            raise InputError(message, tally.axes[0].line)
    valid = {}
    for instance, module in zip(wanted, tool.read(list(map(template.chunk, wanted))), strict=True):
        if isinstance(module, InputError):
            tally.reject(instance, module)
        elif tally.admit(instance):
            valid[label_of(instance)] = module.symbols[function.scope, function.name]
    return valid


def _labelled(part: Claim | BadInput, label: str) -> Claim:
    if isinstance(part, BadInput):
        raise InputError(f"at {label}: {part.message}", part.location.line)
    if part.settled and not _is_unchanged(part):
        reason = f"at {label}: {part.settled.reason}"
        part = replace(part, settled=replace(part.settled, reason=reason))
    labels = (f"{label} (fewer observers)" if pair.is_extra else label for pair in part.pairs)
    pairs = (replace(pair, label=text) for pair, text in zip(part.pairs, labels, strict=True))
    return replace(part, pairs=tuple(pairs))


def _is_unchanged(claim: Claim) -> bool:
    return claim.settled is not None and claim.settled.verdict is Verdict.UNCHANGED
