"""One claim from one test: its function against what its CHECK lines allow."""

import re
from dataclasses import replace

from rewrites.changes.claims import LOWERING_SWITCHES, claim_of_change, unknown
from rewrites.claim import Claim, Combination, Settled, Verdict
from rewrites.mlir.guards import check_size
from rewrites.mlir.module import Definition, Module
from rewrites.mlir.ops import RETURNS
from rewrites.mlir.outline import Outline
from rewrites.mlir.parsers import Parser
from rewrites.review.filecheck.notes import first_few, label, loose_notes, open_lines, taken_notes
from rewrites.review.filecheck.patterns import CheckLine, TooLoose
from rewrites.review.patch.cases import Case, is_heading
from rewrites.review.reconstruct import unused
from rewrites.review.reconstruct.completions import Draft, complete
from rewrites.review.reconstruct.endings import source_suffixes
from rewrites.review.reconstruct.omissions import refuse_partial_listing
from rewrites.review.reconstruct.sides import make_pair, read_source, read_target
from rewrites.review.reconstruct.statements import Listed, read_listed
from rewrites.review.reconstruct.unused import Observed
from rewrites.text import Chunk, InputError
from semantics.ir import Function, Location, walk

ORIGIN = (
    "The target comes from the CHECK lines, whose ops are taken as the whole function. "
    "This covers the test's instance, not the whole pattern."
)
_PARTIAL = "the patch shows only a part of this test; --checkout DIR supplies the rest"
_TYPE = re.compile(r"(?:vector|tensor)<[\w?*\[\]]+>|\b(?:[su]?i\d{1,4}|b?f\d+\w*|index)\b")
_OP = re.compile(r"(?<![\w%@#!.<])[a-z_]\w*(?:\.[A-Za-z_]\w*)+(?![\w.…])")


def claim_of(case: Case, file: str, notes: tuple[str, ...], parser: Parser) -> Claim:
    flags = (f"--check-prefixes={','.join(sorted(case.prefixes))}",) if case.prefixes else ()
    claim = Claim(
        Location(file, case.line),
        case.name,
        switches=LOWERING_SWITCHES,
        pass_flags=flags,
        notes=notes,
    )
    if not case.function:
        return unknown(claim, _PARTIAL)
    try:
        source = read_source(case, case.function, file, parser)
        claim = replace(claim, source_hash=source.hash)
        function = source.function
    except InputError as error:
        reason = f"{parser.name} cannot read line {error.line or case.line}: {error.message}"
        return replace(claim, settled=Settled(Verdict.UNSUPPORTED, reason))
    listed = None
    try:
        check_size(Outline(Chunk("\n".join(each.fixed_text for each in case.checks), file)))
        listed = read_listed(case.checks, function)
        return _with_targets(claim, case, source, listed, parser)
    except TooLoose as why:
        if why.line and (op := _op_without_semantics(why.line, source.module)):
            reason = f"op {op} is not supported (line {why.line.line})"
            return replace(claim, settled=Settled(Verdict.UNSUPPORTED, reason, unsupported=op))
        quoted = [f"Line {why.line.line} is `{why.line.text}`."] if why.line else []
        loose = first_few([*(listed.loose if listed else []), *quoted])
        return unknown(replace(claim, notes=(*notes, *loose)), f"no target can be rebuilt: {why}")
    except InputError as error:
        reason = f"MLIR rejects the target that the CHECK lines describe: {error.message}"
        return unknown(claim, reason)


def _op_without_semantics(check: CheckLine, module: Module) -> str | None:
    """However such a line were tightened, there would be no verdict."""
    from semantics.execution.registry import builtin_registry  # slow, and seldom needed

    op = None if is_heading(check) else _OP.search(check.fixed_text)
    if op and module.is_registered(op[0]) and op[0] not in builtin_registry().ops:
        return op[0]
    return None


def _with_targets(
    claim: Claim, case: Case, source: Definition, listed: Listed, parser: Parser
) -> Claim:
    file = claim.location.file
    suffixes = source_suffixes(source.code, case.checks)
    drafts = complete(listed, _known_types(case, source.function), suffixes, parser)
    targets = _valid_targets(case, listed, drafts, file, parser)
    drafts = [draft for draft, _ in targets]
    first = targets[0][1].function
    refuse_partial_listing(source.function, first, listed)
    if not listed.loose and not open_lines(listed, drafts) and _same_ops(source.function, first):
        return replace(claim, settled=Settled(Verdict.UNCHANGED, "the CHECK lines repeat it"))

    remarks = []
    observed = Observed(source, listed, drafts[0])
    if observed.applies and source.function.result_types:
        remarks = ["Only what the test returns is compared, not the values that it leaves unused."]
    elif observed.applies:
        drafts, source, remarks = observed.matching(drafts), observed.source, [unused.NOTE]
        targets = [
            (draft, read_target(case, listed, draft, file, parser, observed.observers(draft)))
            for draft in drafts
        ]
    lowering = claim_of_change(claim, source, targets[0][1], case.run_line)
    if isinstance(lowering, Claim) and lowering.pairs:
        claim = replace(claim, switches=lowering.switches)

    varying = open_lines(listed, drafts)
    loose = loose_notes(listed, varying)
    pairs = tuple(
        make_pair(case, source, target, label(draft, varying) if loose else "")
        for draft, target in targets
    )
    return replace(
        claim,
        pairs=pairs,
        combination=Combination.COMPLETIONS if loose else Combination.SINGLE,
        notes=(*claim.notes, *loose, *taken_notes(listed, varying), *remarks, ORIGIN),
    )


def _known_types(case: Case, source: Function) -> tuple[str, ...]:
    computed = (result.type for op in walk(source.body) for result in op.results)
    written = (type for each in case.checks for type in _TYPE.findall(each.fixed_text))
    return tuple(dict.fromkeys([*map(str, (*source.argument_types, *computed)), *written]))


def _valid_targets(
    case: Case, listed: Listed, drafts: list[Draft], file: str, parser: Parser
) -> list[tuple[Draft, Definition]]:
    targets, errors = [], []
    for draft in drafts:
        try:
            targets.append((draft, read_target(case, listed, draft, file, parser, {})))
        except InputError as error:
            errors.append(error)
    if not targets:
        raise errors[0]
    return targets


def _same_ops(source: Function, target: Function) -> bool:
    """Whether the bodies agree, but for the target's always being a `func.func`."""
    blocks = (
        replace(block, ops=(*block.ops[:-1], replace(block.ops[-1], name="func.return")))
        if block.ops[-1].name in RETURNS
        else block
        for block in source.body
    )
    return tuple(blocks) == target.body and source.argument_types == target.argument_types
