"""What a report says of the CHECK lines: which are too loose, and what was read into others."""

from rewrites.review.reconstruct.completions import Draft
from rewrites.review.reconstruct.statements import OPEN, Kind, Listed

_MOST_LOOSE_LINES = 8


def open_lines(listed: Listed, drafts: list[Draft]) -> dict[int, bool]:
    """The lines that are not fixed, by position, and whether only their types are open."""
    varying = {}
    for at, statement in enumerate(listed.statements):
        lines = {draft.lines[at] for draft in drafts}
        is_open = any(name.startswith(OPEN) for name in statement.operands)
        if is_open or len({line.body for line in lines}) > 1 or any(x.extended for x in lines):
            varying[at] = False
        elif len(lines) > 1:
            varying[at] = True
    return varying


def loose_notes(listed: Listed, varying: dict[int, bool]) -> list[str]:
    """A type that follows from an open operand is not another fault of the test."""
    notes = list(listed.loose)
    for at, types_only in varying.items():
        statement = listed.statements[at]
        if types_only and not notes:
            notes.append(f"Too loose: {statement.check}, leaves a type open.")
        elif not types_only and not any(name.startswith(OPEN) for name in statement.operands):
            why = "leaves room for an operand, or for a flag that the source has"
            notes.append(f"Too loose: {statement.check}, {why}.")
    return first_few(notes)


def taken_notes(listed: Listed, varying: dict[int, bool]) -> list[str]:
    cut = [
        str(each.check.line)
        for at, each in enumerate(listed.statements)
        if each.kind is Kind.OP and each.may_hide_text and at not in varying
    ]
    lines = f"line {cut[0]}" if len(cut) == 1 else f"lines {', '.join(dict.fromkeys(cut))}"
    note = f"What {lines} left out is taken to be types alone: no flag, attribute or further digit."
    return [*listed.taken, note] if cut else listed.taken


def first_few(notes: list[str]) -> list[str]:
    notes = list(dict.fromkeys(notes))
    more = len(notes) - _MOST_LOOSE_LINES
    return [*notes[:_MOST_LOOSE_LINES], f"{more} more lines are too loose."] if more > 1 else notes


def label(draft: Draft, varying: dict[int, bool]) -> str:
    lines = (
        str(draft.lines[at]) if typed else draft.lines[at].brief for at, typed in varying.items()
    )
    return "; ".join(f"`{line}`" for line in lines) or "the digits as written"
