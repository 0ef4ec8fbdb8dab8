"""Prints how much each oracle compared, from the `counts` that the tests record."""

from collections import Counter, defaultdict

_FINDINGS = ("agrees", "poison", "differs", "UB")


def pytest_terminal_summary(terminalreporter):
    values, ops = defaultdict(Counter), defaultdict(set)
    reports = terminalreporter.getreports("passed") + terminalreporter.getreports("failed")
    for report in reports:
        for oracle, op, finding, count in dict(report.user_properties).get("counts", ()):
            values[oracle][finding] += count
            ops[oracle].update([op] if count else [])
    if values:
        terminalreporter.section("oracles")
        terminalreporter.line(f"{'':10}" + "".join(f"{name:>10}" for name in ("ops", *_FINDINGS)))
    for oracle, counts in sorted(values.items()):
        cells = (len(ops[oracle]), *(counts[finding] for finding in _FINDINGS))
        terminalreporter.line(f"{oracle or 'not asked':10}" + "".join(f"{n:>10,}" for n in cells))
