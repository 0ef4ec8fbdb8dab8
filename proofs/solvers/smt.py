"""Asking the SMT solvers that the settings allow."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from proofs.decision import Cause
from proofs.kernel.answers import Answer, Deadline, Sat, Undecided, Unknown, Unsat
from proofs.settings import Settings
from proofs.solvers import is_installed
from proofs.solvers.backends import BACKENDS, z3_finds_no_model
from proofs.solvers.smtlib import Script
from proofs.solvers.standard_formats import in_standard_formats
from semantics.terms import Model, Term, all_of, constant
from semantics.terms.traversal import Rewriter, subterms

_is_installed = cache(is_installed)


@dataclass(frozen=True)
class SmtSolvers:
    settings: Settings
    question: str = ""  # heads each dumped query
    dumped: set[str] = field(default_factory=set)

    @property
    def _names(self) -> list[str]:
        return [name for name in self.settings.solvers if _is_installed(name)] or ["z3"]

    def dump(self, formula: Term) -> None:
        if self.settings.dump_smt:
            self._write(Script(formula).text)

    def _write(self, script: str) -> None:
        if self.settings.dump_smt and script not in self.dumped:
            self.dumped.add(script)
            path = Path(f"{self.settings.dump_smt}-{len(self.dumped)}.smt2")
            path.write_text(f"; {self.question}\n{script}(check-sat)\n", encoding="utf-8")

    def has_no_integer_model(self, script: str, deadline: Deadline) -> bool:
        """Z3's answer, since Bitwuzla has no integers. False if it has none in time."""
        self._write(script)
        try:
            return "z3" in self._names and z3_finds_no_model(script, deadline.left)
        except Undecided:
            return False

    def solve(self, formula: Term, deadline: Deadline) -> Answer:
        self.dump(formula)
        names = self._names if self.settings.cross_check else self._names[:1]
        if self.settings.cross_check and len(names) < 2:
            return Unknown(Cause.DISAGREEMENT, f"a cross-check needs a solver besides {names[0]}")
        try:
            models = [_ask(name, formula, deadline) for name in names]
        except Undecided as error:
            return Unknown(error.cause, error.reason)
        who = " and ".join(names)
        if len({model is None for model in models}) > 1:
            return Unknown(Cause.DISAGREEMENT, f"{who} disagree")
        return Unsat(who) if models[0] is None else Sat(who, models[0])


def _ask(solver: str, formula: Term, deadline: Deadline) -> Model | None:
    deadline.check()
    calls = [t for t in subterms([formula]) if t.op == "call" and t.payload.commutes]
    formula &= all_of(call.eq(call.rebuilt(call.args[::-1])) for call in calls)
    terms = subterms([formula])
    stand_in = (
        in_standard_formats(terms) if solver == "bitwuzla" else {term: term for term in terms}
    )
    script = Script(stand_in[formula])
    free = [t for t in terms if t.op in ("variable", "call") and stand_in[t] in script.names]
    values = BACKENDS[solver](script, [stand_in[term] for term in free], deadline.left)
    return None if values is None else _model(free, values)


def _model(free: Sequence[Term], values: Sequence[int]) -> Model:
    model: Model = {}
    known = {term: constant(value, term.sort) for term, value in zip(free, values, strict=True)}
    evaluate = Rewriter(known, lambda term: term if term.is_constant else constant(0, term.sort))
    for term, value in known.items():
        if term.op == "variable":
            model[term.payload] = value.payload
        else:
            arguments = tuple(evaluate(arg).payload for arg in term.args)
            model[term.payload.name, arguments] = value.payload
    return model
