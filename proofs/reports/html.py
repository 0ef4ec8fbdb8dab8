"""The report as one self-contained web page."""

import base64
import hashlib
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from proofs.reports import phrases
from proofs.reports.advice import Line, advice_lines, has_advice
from proofs.reports.page.evidence import evidence
from proofs.reports.page.markup import sentence, tag
from proofs.reports.triage import URGENT_FIRST, diagnosis, headline, most_urgent_first
from proofs.result import Missing, Report, Result

_MOST_OPEN = 3
_MOST_BUILT = 100  # the others' details wait in a template until they are opened
_MOST_INSTANCES = 256


def render(report: Report) -> str:
    assets = files("proofs.reports.page")
    style, script = Element("style"), Element("script")
    style.text = assets.joinpath("style.css").read_text(encoding="utf-8")
    script.text = assets.joinpath("script.js").read_text(encoding="utf-8")
    policy = f"default-src 'none'; style-src {_hash(style.text)}; script-src {_hash(script.text)}"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"mlir-refine: {headline(report)}"),
        style,
    )
    results = most_urgent_first(report.results)
    body = tag(
        "body",
        _summary(report),
        tag("main", *(_result(r, place, len(results)) for place, r in enumerate(results))),
        tag("p#none", "No result matches.", hidden=""),
        _footer(report),
        script,
    )
    page = tostring(tag("html", head, body, lang="en"), encoding="unicode", method="html")
    return f"<!doctype html>\n{page}\n"


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _summary(report: Report) -> Element:
    counts = report.counts
    buttons = [
        tag(
            f"button.{verdict}", f"{counts[verdict]} {verdict}", value=verdict, aria_pressed="false"
        )
        for verdict in URGENT_FIRST
        if counts[verdict]
    ]
    every = tag("button", f"all {len(report.results)}", value="", aria_pressed="true")
    search = tag("input", type="search", placeholder="Name, file or reason", aria_label="Search")
    unsupported = ", ".join(f"{name} ({count})" for name, count in report.unsupported)
    return tag(
        "header",
        tag("h1", "mlir-refine: ", tag(f"span.status-{report.exit_status}", headline(report))),
        tag("p.dim", f"{phrases.summary_text(report)} in {report.seconds:.1f} s"),
        *(tag("p", text) for text in phrases.remarks_on(report)),
        _missing(report),
        unsupported and tag("p.dim", f"Unsupported: {unsupported}"),
        *(
            tag("p.bad-input", tag("code", str(bad.location)), f" {bad.message}")
            for bad in (*report.bad_inputs, *report.known_bad_inputs)
        ),
        tag("nav", every, *buttons, search, aria_label="Filter") if report.results else "",
    )


def _missing(report: Report) -> Element | str:
    if not report.missing:
        return ""
    lost = (
        tag("li", tag("strong", one.name), " ", _place(one), " was proved")
        for one in report.lost_proofs
    )
    return tag("details", tag("summary", phrases.missing_text(report)), tag("ul", *lost))


def _place(one: Result | Missing) -> Element:
    """In a summary line, a long path loses its start and leaves the name whole."""
    path = tag("span.path", tag("bdi", str(one.location)))
    flags = tag("span.flags", " ", " ".join(one.pass_flags)) if one.pass_flags else ""
    return tag("span.place.dim", path, flags)


def _result(result: Result, place: int, total: int) -> Element:
    found = result.counterexample
    standing = phrases.standing_text(result)
    gist = phrases.reason_text(result) or (phrases.brief(found) if found else "")
    gist = next(advice_lines(result)).text if has_advice(result) else gist
    summary = tag(
        "summary",
        tag(f"span.verdict.{result.verdict}", result.verdict),
        tag("strong", result.name),
        _place(result),
        standing and tag("em", standing),
        tag("span.diagnosis", diagnosis(result)) if found else "",
        tag("span.gist", gist),
    )
    details = tag("div.details", *_details(result))
    details = details if place < _MOST_BUILT else tag("template", details)
    is_open = place < _MOST_OPEN and (found or total <= _MOST_OPEN)
    shown = {"open": ""} if is_open else {}
    return tag("details", summary, details, data_verdict=result.verdict, **shown)


def _details(result: Result) -> list[Element]:
    parts = [sentence("p", text) for text in (result.why, phrases.reason_text(result)) if text]
    parts.append(tag("p.dim", " ".join([str(result.location), *result.pass_flags])))
    if instances := list(result.instances):
        if len(instances) > _MOST_INSTANCES:  # those that fail must not be the ones left out
            instances.sort(key=lambda each: URGENT_FIRST.index(each.verdict))
        chips = [
            tag(
                f"span.chip.{each.verdict}",
                each.label.replace("`", ""),
                title=f"{each.verdict} {each.reason}",
            )
            for each in instances[:_MOST_INSTANCES]
        ]
        more = len(result.instances) - len(chips)
        parts.append(tag("p.instances", *chips, f"and {more} more" if more else ""))
    parts += [*map(_advice, advice_lines(result)), *evidence(result)]
    notes = [*result.notes, *(f"Assumes `{a.name}`: {a.meaning}" for a in result.assumptions)]
    if result.subgroup_sizes and result.proved:
        notes.append(f"Proved at {' and '.join(map(str, result.subgroup_sizes))} lanes.")
    if result.strategy:
        notes.append(f"Decided by {result.strategy} in {result.seconds:.2f} s.")
    return [*parts, tag("ul.notes", *(sentence("li", note) for note in notes))]


def _advice(line: Line) -> Element:
    words = tag("strong", f"{line.label.capitalize()}: "), sentence("span", line.text)
    if not line.rewrite:
        return tag("p.advice", *words)
    rewrite = tag("pre", *(tag("code", each) for each in line.rewrite.splitlines()))
    return tag("details.advice", tag("summary", *words), rewrite)


def _footer(report: Report) -> Element:
    return tag(
        "footer.dim",
        report.command and tag("p", "To reproduce: ", tag("code", report.command)),
        tag("p", ", ".join(f"{name} {version}" for name, version in report.versions.items())),
    )
