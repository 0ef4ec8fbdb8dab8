"""Our semantics of each op allows what MLIR, MPFR and ml_dtypes compute."""

from fnmatch import fnmatch
from pathlib import Path

import pytest

from semantics.execution.registry import builtin_registry
from semantics.floats.formats import Rounding
from semantics.ir.flags import flags_of
from tests.oracles.ops.allowed import Finding, programs_of
from tests.oracles.ops.cases import Case
from tests.oracles.ops.catalog import FLAGS_WITHOUT_ORACLE, OPS_WITHOUT_ORACLE, TABLES
from tests.oracles.ops.inputs import inputs_of
from tests.oracles.ops.known_bugs import KNOWN_BUGS
from tests.oracles.ops.survey import ABSENT, ORACLES, survey

CASES = [case for cases in TABLES.values() for case in cases]


def excused(reasons):
    return {name for names in reasons.values() for name in names.split()}


@pytest.mark.parametrize("table", TABLES)
def test_we_allow_what_each_oracle_gives(table, record_property):
    found = survey({case: inputs_of(case) for case in TABLES[table]})
    counts = [(oracle, op, finding.value, n) for (oracle, op, finding), n in found.counts.items()]
    record_property("counts", counts)

    unexplained = {
        (each.oracle, each.case): str(each)
        for each in found.disagreements
        if not any(bug.explains(each) for bug in KNOWN_BUGS)
    }
    assert not unexplained, "\n".join(unexplained.values())
    if not ABSENT:
        confirmed = {op for _, op, finding in +found.counts if finding is Finding.AGREES}
        assert {case.op for case in TABLES[table]} - confirmed == set()


def test_each_known_bug_is_still_there():
    expected = {
        (bug.name, name) for bug in KNOWN_BUGS for name in set(bug.oracles.split()) - ABSENT
    }
    seen = {
        (bug.name, found.oracle)
        for found in survey({bug.witness: [bug.inputs] for bug in KNOWN_BUGS}).disagreements
        for bug in KNOWN_BUGS
        if found.case is bug.witness and bug.explains(found)
    }
    assert seen == expected


def test_the_docs_list_each_known_bug():
    page = (Path(__file__).parents[3] / "docs" / "oracles.md").read_text(encoding="utf-8")
    assert [bug.name for bug in KNOWN_BUGS if f"| `{bug.name}` |" not in page] == []


def test_each_op_has_an_oracle_or_a_reason():
    assert {case.op for case in CASES} ^ excused(OPS_WITHOUT_ORACLE) == set(builtin_registry().ops)


def test_each_flag_and_rounding_mode_is_tried():
    """Ops that share their semantics may share its trial, since MLIR gives some fewer flags."""
    tried = set()
    for case, program in zip(CASES, programs_of(CASES), strict=True):
        subjects = [op for op in program.ops() if op.name == case.op]
        assert subjects, f"{case} does not hold its op"
        for flag, value in (item for op in subjects for item in flags_of(op).items()):
            if value != frozenset():
                tried.add(
                    (
                        builtin_registry().ops[case.op].apply,
                        flag,
                        value if flag == "rounding" else None,
                    )
                )
    untried = {
        f"{name}:{flag}"
        for name, semantics in builtin_registry().ops.items()
        for flag in semantics.flags
        for mode in (Rounding if flag == "rounding" else [None])
        if name not in excused(OPS_WITHOUT_ORACLE) and (semantics.apply, flag, mode) not in tried
    }
    patterns = excused(FLAGS_WITHOUT_ORACLE)
    assert [flag for flag in untried if not any(fnmatch(flag, p) for p in patterns)] == []


@pytest.mark.parametrize(
    ("op", "signature", "mistaken_for"),
    [
        ("arith.maxui", "i4, i4 -> i4", "arith.maxsi"),
        ("arith.addf", "f8E4M3FN, f8E4M3FN -> f8E4M3FN", "arith.subf"),
        ("arith.minnumf", "f32, f32 -> f32", "arith.minimumf"),
        ("math.sin", "f32 -> f32", "math.tan"),
    ],
)
def test_wrong_semantics_are_caught(op, signature, mistaken_for, monkeypatch):
    case = next(c for c in CASES if c.op == op and not c.attributes)
    case = Case(op, signature, reference=case.reference, ufunc=case.ufunc)
    monkeypatch.setitem(builtin_registry().ops, op, builtin_registry().ops[mistaken_for])
    found = survey({case: inputs_of(case)})
    answered = {oracle for oracle, _, _ in found.counts} & set(ORACLES)
    assert {each.oracle for each in found.disagreements} == answered != set()
