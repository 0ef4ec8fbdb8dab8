"""Asking every oracle about some cases, and judging each answer."""

import platform
from collections import Counter
from dataclasses import dataclass, field

from semantics.terms.term import forget_terms
from tests.oracles.ops.allowed import Allowed, Finding, programs_of
from tests.oracles.ops.cases import Case
from tests.oracles.ops.folder import bundled_folder, folder_22
from tests.oracles.ops.references import dtypes, mpfr
from tests.oracles.ops.runner import runner_22
from tests.oracles.ops.tools import CRASH, OPT_22, RUNNER_22

# Each maps cases and their inputs to the results for those inputs that it can answer.
ORACLES = {
    "folder-24": bundled_folder,
    "folder-22": folder_22,
    "runner-22": runner_22,
    "mpfr": mpfr,
    "ml_dtypes": dtypes,
}
_CAN_RUN = OPT_22 and RUNNER_22 and platform.machine() == "x86_64"
ABSENT = {name for name, is_here in (("folder-22", OPT_22), ("runner-22", _CAN_RUN)) if not is_here}


@dataclass(frozen=True)
class Disagreement:
    oracle: str
    case: Case
    inputs: tuple[int, ...] = ()
    theirs: tuple[int, ...] | str = CRASH
    ours: tuple[int, ...] = ()  # one of the results that we allow

    def __str__(self):
        def spelled(row):
            return row if isinstance(row, str) else f"({', '.join(map(hex, row))})"

        given, theirs, ours = map(spelled, (self.inputs, self.theirs, self.ours))
        return f"{self.case} on {given}: {self.oracle} gives {theirs}, we give {ours}"


@dataclass
class Survey:
    counts: Counter = field(default_factory=Counter)  # by oracle, op and finding
    disagreements: list[Disagreement] = field(default_factory=list)


def survey(inputs):
    """`inputs` has the rows to try for each case."""
    found, cases = Survey(), list(inputs)
    allowed = {
        case: Allowed(program, is_relaxed=case.is_relaxed)
        for case, program in zip(cases, programs_of(cases), strict=True)
    }
    defined = {}
    for case, rows in inputs.items():  # UB could trap, or crash a folder
        defined[case] = [row for row in rows if not allowed[case].is_undefined(row)]
        found.counts["", case.op, Finding.UNDEFINED] += len(rows) - len(defined[case])
    answers = {name: ask(defined) for name, ask in ORACLES.items() if name not in ABSENT}
    for case in cases:
        judged = {}
        for name, by_case in answers.items():
            if by_case.get(case) is CRASH:
                found.disagreements.append(Disagreement(name, case))
                continue
            findings = Counter()
            for answer in by_case.get(case, {}).items():
                if answer not in judged:
                    is_crash = answer[1] is CRASH
                    judged[answer] = Finding.DIFFERS if is_crash else allowed[case].judge(*answer)
                findings[judged[answer]] += 1
                if judged[answer] is Finding.DIFFERS:
                    ours = allowed[case].plain_results(answer[0])
                    found.disagreements.append(Disagreement(name, case, *answer, ours))
            found.counts.update({(name, case.op, finding): n for finding, n in findings.items()})
    forget_terms()
    return found
