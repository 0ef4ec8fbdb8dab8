"""Asking the solvers that the settings allow for a model of a formula."""

from collections.abc import Sequence
from copy import copy
from functools import cache
from pathlib import Path

from proofs.decision import Cause
from proofs.settings import Settings
from proofs.solvers import is_installed
from proofs.solvers.answers import Deadline, Undecided
from proofs.solvers.backends import BACKENDS, z3_finds_no_model
from proofs.solvers.smtlib import Script
from proofs.solvers.standard_formats import in_standard_formats
from semantics.terms import Model, Term, all_of, constant
from semantics.terms.traversal import Rewriter, subterms

_is_installed = cache(is_installed)


class Portfolio:
    def __init__(self, settings: Settings) -> None:
        self._names = [name for name in settings.solvers if _is_installed(name)] or ["z3"]
        self._settings = settings
        self._dumped: set[str] = set()
        self._question = "Is there a counterexample, given these guesses at the source's choices?"
        self.last = ""  # the solvers that gave the last answer

    def asking(self, question: str) -> "Portfolio":
        """The same solvers, with another heading for the queries that they dump."""
        other = copy(self)
        other._question = question
        return other

    def dump(self, formula: Term) -> None:
        if self._settings.dump_smt:
            self._write(Script(formula).text)

    def _write(self, script: str) -> None:
        if self._settings.dump_smt and script not in self._dumped:
            self._dumped.add(script)
            path = Path(f"{self._settings.dump_smt}-{len(self._dumped)}.smt2")
            path.write_text(f"; {self._question}\n{script}(check-sat)\n", encoding="utf-8")

    def has_no_integer_model(self, script: str, deadline: Deadline) -> bool:
        """Z3's answer, since Bitwuzla has no integers."""
        self._write(script)
        return "z3" in self._names and z3_finds_no_model(script, deadline.left)

    def solve(self, formula: Term, deadline: Deadline) -> Model | None:
        """A model, or None if there is none."""
        self.dump(formula)
        names = self._names if self._settings.cross_check else self._names[:1]
        if self._settings.cross_check and len(names) < 2:
            raise Undecided(Cause.DISAGREEMENT, f"a cross-check needs a solver besides {names[0]}")
        models = [_ask(name, formula, deadline) for name in names]
        if len({model is None for model in models}) > 1:
            raise Undecided(Cause.DISAGREEMENT, f"{' and '.join(names)} disagree")
        self.last = " and ".join(names)
        return models[0]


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
            if term.payload.commutes:
                model.setdefault((term.payload.name, arguments[::-1]), value.payload)
    return model
