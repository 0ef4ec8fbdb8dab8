"""The report as a comment on a pull request."""

import re
from collections.abc import Iterator, Sequence

from proofs.counterexample import Counterexample
from proofs.reports import phrases
from proofs.reports.advice import Line, advice_lines, has_advice
from proofs.reports.buffers import buffer_heading
from proofs.reports.triage import diagnosis, headline, most_urgent_first, select, shared_notes
from proofs.reports.values import across_lanes, failing_lane, short_text
from proofs.result import Missing, Report, Result, Standing
from rewrites.claim import Verdict

# GitHub refuses a comment of over 65,536 characters; bytes are the safer measure.
MAX_BYTES = 65_000
_MOST_INPUTS = 8
_MOST_NAMES = 10
_MOST_CHARACTERS = 1_000  # of one piece of text from the input
_MOST_REWRITE_CHARACTERS = 2_000
_CODE_SPAN = re.compile(r"`([^`]+)`")
# What GitHub would turn into markup, a link, a mention, an emoji or a reference to an issue.
_PLAIN_WORD = re.compile(r"""[("']?(?:[^\W_]+(?:[-'][^\W_]+)*|\d+\.\d+)?[)"']?[.,;:]?""")
_REFERENCE = re.compile(r"(?i)\bGH-\d|\b[0-9a-f]{7,40}\b")


def render(report: Report) -> str:
    shared = shared_notes(report.results)
    head = f"### mlir-refine: {headline(report)}\n\n{phrases.summary_text(report)}.\n"
    head += "".join(f"\n{_prose(each)}\n" for each in phrases.remarks_on(report))
    head += _missing(report)
    foot = _footer(report, shared)
    room = MAX_BYTES - len(f"{head}{foot}".encode()) - 200  # for the line on what is left out
    blocks = list(_blocks(report, shared))
    kept = []
    for block, _ in blocks:
        room -= len(block.encode())
        if room < 0:
            break
        kept.append(block)
    if left_out := sum(results for _, results in blocks[len(kept) :]):
        more = phrases.counted(left_out, "more result")
        kept.append(f"\n_{more} left out to fit a comment; `--format html` has them all._\n")
    return head + "".join(kept) + foot


def _blocks(report: Report, shared: list[str]) -> Iterator[tuple[str, int]]:
    """The most urgent first, each with the number of results that it stands for."""
    selection = select(report.results)
    failed = [group for group in selection.groups if group[0].standing is Standing.FAILED]
    yield from ((_group(group, shared), len(group)) for group in failed)
    for bad in report.bad_inputs:
        yield f"\n**bad input** at {_code(str(bad.location))}: {_prose(bad.message)}\n", 1
    yield from ((_group(group, shared), len(group)) for group in selection.groups[len(failed) :])
    changed = [result for result in selection.quiet if result.verdict is not Verdict.UNCHANGED]
    after_item = False
    for result in most_urgent_first(changed):
        if has_advice(result) or (result.counterexample and result.standing is not Standing.KNOWN):
            yield _in_full(result, shared), 1
            after_item = False
        else:
            yield "\n" * (not after_item) + _item(result, shared), 1
            after_item = True


def _group(group: Sequence[Result], shared: list[str]) -> str:
    first, *alike = group
    text = _in_full(first, shared)
    if alike:
        text += f"\n<details><summary>{len(alike)} more like it</summary>\n\n"
        text += f"{_names(alike)}\n</details>\n"
    return text


def _item(result: Result, shared: list[str]) -> str:
    reason = phrases.reason_text(result)
    notes = "".join(f"  - {_prose(note)}\n" for note in _own_notes(result, shared))
    notes += "".join(f"  - {each.label}: {_prose(each.text)}\n" for each in advice_lines(result))
    return f"- {_title(result)}{f': {_prose(reason)}' if reason else ''}\n{notes}"


def _missing(report: Report) -> str:
    if not report.missing:
        return ""
    lost = f" The lost proofs:\n\n{_names(report.lost_proofs)}" if report.lost_proofs else "\n"
    return f"\n{phrases.missing_text(report)}.{lost}"


def _names(named: Sequence[Result | Missing]) -> str:
    items = [_name(one) for one in named[:_MOST_NAMES]]
    items += [f"and {len(named) - _MOST_NAMES} more"] * (len(named) > _MOST_NAMES)
    return "".join(f"- {item}\n" for item in items)


def _name(one: Result | Missing) -> str:
    flags = f" with {_code(' '.join(one.pass_flags))}" if one.pass_flags else ""
    return f"{_code(one.name)} at {_code(str(one.location))}{flags}"


def _title(result: Result) -> str:
    standing = phrases.standing_text(result)
    parts = (
        f"**{result.verdict}**",
        _name(result),
        f"({_prose(standing)})" if standing else "",
        f"- {_prose(diagnosis(result))}" if result.counterexample else "",
    )
    return " ".join(filter(None, parts))


def _in_full(result: Result, shared: list[str]) -> str:
    text = f"\n{_title(result)}\n"
    remarks = [result.why, phrases.reason_text(result), *_own_notes(result, shared)]
    if result.assumptions:
        remarks.append(f"assumes {', '.join(each.name for each in result.assumptions)}")
    if found := result.counterexample:
        text += f"\n{_fenced(_counterexample(found, result))}"
    if result.lit_test:
        text += f"\n{_fenced(result.lit_test.splitlines())}"
    items = "".join(f"- {_prose(remark)}\n" for remark in remarks if remark)
    return (f"{text}\n{items}" if items else text) + "".join(map(_advice, advice_lines(result)))


def _advice(line: Line) -> str:
    text = f"\n**{line.label}**: {_prose(line.text)}\n"
    if 0 < len(line.rewrite) <= _MOST_REWRITE_CHARACTERS:
        rewrite = _fenced(line.rewrite.splitlines())
        text += f"\n<details><summary>As a rewrite file</summary>\n\n{rewrite}\n</details>\n"
    return text


def _counterexample(found: Counterexample, result: Result) -> list[str]:
    lines = [f"at {result.label}"] if result.label else []
    place = found.location
    where = f"line {place.line}" if place.file == result.location.file else str(place)
    lines.append(f"{phrases.failure_text(found)} ({where})")
    if active := phrases.active_text(found):
        lines.append(f"  {active}")
    for shown in found.inputs[:_MOST_INPUTS]:
        lines.append(f"  {shown.name}: {shown.type} = {across_lanes(shown, failing_lane(found))}")
    if len(found.inputs) > _MOST_INPUTS:
        lines.append(f"  and {phrases.counted(len(found.inputs) - _MOST_INPUTS, 'more input')}")
    for buffer in found.buffers:
        held = (
            f"{' = '.join(c.names) or f'byte {c.address}'} = {short_text(c.initial)}"
            for c in buffer.cells
        )
        lines.append(f"  {buffer_heading(buffer)}: {', '.join(held)}")
    if found.difference:
        lines.append(phrases.difference_text(found.difference))
    return lines


def _own_notes(result: Result, shared: list[str]) -> list[str]:
    return [note for note in result.notes if note not in shared]


def _footer(report: Report, shared: list[str]) -> str:
    text = "".join(f"\n{_prose(note)}\n" for note in shared)
    assumptions = dict.fromkeys(each for result in report.results for each in result.assumptions)
    if assumptions:
        items = "".join(f"- {_code(a.name)}: {_prose(a.meaning)}\n" for a in assumptions)
        text += f"\n<details><summary>Assumptions ({len(assumptions)})</summary>\n\n{items}"
        text += "\n</details>\n"
    if report.command:
        text += f"\nTo reproduce:\n\n{_fenced([report.command], 4 * _MOST_CHARACTERS)}"
    if report.versions:
        versions = ", ".join(f"{name} {version}" for name, version in report.versions.items())
        text += f"\n<sub>{_prose(versions)}</sub>\n"
    return text


def _clipped(text: str, most: int = _MOST_CHARACTERS) -> str:
    text = phrases.visible(text)
    return text if len(text) <= most else f"{text[:most]}..."


def _ticks(text: str, least: int) -> str:
    """A run of backticks longer than any in the text."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    text = _clipped(text).strip() or "?"
    ticks, pad = _ticks(text, 1), " " * ("`" in text)
    return f"{ticks}{pad}{text}{pad}{ticks}"


def _fenced(lines: list[str], most: int = _MOST_CHARACTERS) -> str:
    text = "\n".join(_clipped(line, most) for line in lines)
    fence = _ticks(text, 3)
    return f"{fence}text\n{text}\n{fence}\n"


def _prose(text: str) -> str:
    """Every word that is not plainly a word goes in a code span.

    A backslash would stop Markdown's own markup, but not GitHub's mentions and links.
    """
    words: list[tuple[str, bool]] = []
    for position, part in enumerate(_CODE_SPAN.split(_clipped(text))):
        if position % 2:
            words.append((part, True))
        else:
            words += [(word, not _is_plain(word)) for word in part.split()]
    if words and re.fullmatch(r"\d+[.)]", words[0][0]):  # would start a list
        words[0] = (words[0][0], True)
    written = ""
    for word, is_code in words:
        stop = word[-1] if is_code and re.search(r".[,;:]$|\w\.$", word) else ""
        attaches = not is_code and word in (".", ",", ";", ":", ")", "),")
        written += " " * (not attaches) + (
            _code(word.removesuffix(stop)) + stop if is_code else word
        )
    return written.strip()


def _is_plain(word: str) -> bool:
    return bool(_PLAIN_WORD.fullmatch(word)) and not _REFERENCE.search(word)
