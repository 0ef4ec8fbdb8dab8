"""The strategies that turn a formula into a simpler one with the same models, cheapest first."""

from collections.abc import Callable

from proofs.solvers.answers import Deadline
from proofs.strategies.abstraction import is_costly_op
from proofs.strategies.merging import with_merged_selects
from proofs.strategies.normalising import Normaliser
from proofs.strategies.polynomials import by_polynomials
from proofs.strategies.splitting import split_on_selects
from semantics.terms import FALSE, Term
from semantics.terms.traversal import subterms

NORMALISING = "identical terms"


class Rewriting:
    def __init__(self) -> None:
        self.normaliser = Normaliser()
        self._done: dict[tuple[str, Term], Term] = {}
        self._steps: dict[str, Callable[[Term], Term]] = {
            NORMALISING: lambda formula: formula,
            "polynomials": by_polynomials,
            "merged selects": self._merged,
            "select split": lambda formula: split_on_selects(formula, self.normaliser),
        }

    def simplest(self, formula: Term, deadline: Deadline) -> tuple[Term, str]:
        """The simpler formula, and the last step taken."""
        for name, step in self._steps.items():
            deadline.check()
            if (name, formula) not in self._done:
                self._done[name, formula] = self.normaliser.formula(step(formula))
            formula = self._done[name, formula]
            if formula is FALSE:
                break
        return formula, name

    def _merged(self, formula: Term) -> Term:
        return min(formula, self.normaliser.formula(with_merged_selects(formula)), key=weight)


def weight(formula: Term) -> tuple[int, int]:
    """The number of costly ops and unknown functions, and of all terms."""
    terms = subterms([formula])
    return sum(is_costly_op(term) or term.op == "call" for term in terms), len(terms)
