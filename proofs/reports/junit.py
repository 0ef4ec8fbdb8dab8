"""JUnit XML: a test suite for each file, and a test case for each result."""

from collections import defaultdict
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from proofs.reports.findings import title, trouble
from proofs.reports.phrases import verdict_text, visible
from proofs.reports.text import result_text
from proofs.result import Report, Result, Standing
from rewrites.claim import Verdict
from semantics.ir import Location

_TAGS = {Standing.FAILED: "failure", Standing.INCONCLUSIVE: "error"}


def render(report: Report) -> str:
    cases = [_result_case(result) for result in report.results]
    cases += [_error_case(bad.location, "bad input", bad.message) for bad in report.bad_inputs]
    if problem := trouble(report):
        cases.append(_error_case(Location("mlir-refine", 1), "the run", problem))
    by_file = defaultdict(list)
    for case in cases:
        by_file[case.attrib["classname"]].append(case)

    root = Element("testsuites", _totals(cases), name="mlir-refine")
    for file, own in by_file.items():
        suite = SubElement(root, "testsuite", _totals(own), name=file)
        properties = SubElement(suite, "properties")
        for name, version in report.versions.items():
            SubElement(properties, "property", name=name, value=visible(version))
        suite.extend(own)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


def _case(location: Location, name: str, seconds: float = 0.0) -> Element:
    file, line = visible(location.file), str(location.line)
    # Viewers merge cases of one name, and a lit test may define @f in every chunk.
    name = f"{name} (line {line})"
    return Element(
        "testcase", classname=file, name=name, file=file, line=line, time=f"{seconds:.3f}"
    )


def _result_case(result: Result) -> Element:
    case = _case(result.location, title(result), result.seconds)
    message = visible(verdict_text(result))
    if tag := _TAGS.get(result.standing):
        SubElement(case, tag, type=result.verdict, message=message).text = result_text(result)
    elif result.standing is not Standing.PASSED or result.verdict is Verdict.UNCHANGED:
        SubElement(case, "skipped", message=message)
    return case


def _error_case(location: Location, name: str, message: str) -> Element:
    case = _case(location, name)
    SubElement(case, "error", type=name, message=visible(message))
    return case


def _totals(cases: list[Element]) -> dict[str, str]:
    def having(tag: str) -> str:
        return str(sum(case.find(tag) is not None for case in cases))

    return {
        "tests": str(len(cases)),
        "failures": having("failure"),
        "errors": having("error"),
        "skipped": having("skipped"),
        "time": f"{sum(float(case.attrib['time']) for case in cases):.3f}",
    }
