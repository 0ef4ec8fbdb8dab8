"""The strategies that turn a formula into a simpler one with the same models."""

from collections.abc import Callable
from functools import partial

from proofs.kernel.answers import Answer, Deadline, Strategy, Unknown, Unsat
from proofs.strategies.abstraction import is_costly_op
from proofs.strategies.merging import with_merged_selects
from proofs.strategies.normalising import Normaliser
from proofs.strategies.polynomials import by_polynomials, with_disjoint_sums
from proofs.strategies.ranges import by_ranges
from proofs.strategies.shifts import split_on_shift
from proofs.strategies.splitting import split_on_selects
from semantics.terms import FALSE, Term
from semantics.terms.traversal import subterms


class Rewriting:
    """It remembers its results, since one pair asks about the same terms many times."""

    def __init__(self) -> None:
        self.normaliser = Normaliser()
        self._done: dict[tuple[object, Term], Term] = {}
        self.cheap = [self._strategy("identical terms", lambda formula: formula)]
        self.thorough = [
            self._strategy("ranges", by_ranges),
            self._strategy("polynomials", by_polynomials),
            self._strategy("merged selects", self._merged),
            self._strategy("select split", partial(split_on_selects, normaliser=self.normaliser)),
        ]
        self.disjoint_sums = self._strategy("polynomials", self._with_disjoint_sums)
        self.shift_split = self._strategy(
            "shift split", partial(split_on_shift, normaliser=self.normaliser)
        )

    def _strategy(self, name: str, rewrite: Callable[[Term], Term]) -> Strategy:
        def strategy(formula: Term, deadline: Deadline) -> Answer:
            if (rewrite, formula) not in self._done:
                self._done[rewrite, formula] = self.normaliser.formula(rewrite(formula))
            simpler = self._done[rewrite, formula]
            return Unsat(name) if simpler is FALSE else Unknown(simplified=simpler)

        return strategy

    def _with_disjoint_sums(self, formula: Term) -> Term:
        """A sum hides that nothing carries, so it is kept only if it settles the formula."""
        as_sums = self.normaliser.formula(by_polynomials(with_disjoint_sums(formula)))
        return FALSE if as_sums is FALSE else formula

    def _merged(self, formula: Term) -> Term:
        return min(formula, self.normaliser.formula(with_merged_selects(formula)), key=weight)


def weight(formula: Term) -> tuple[int, int]:
    """The number of costly ops and uninterpreted functions, and of all terms."""
    terms = subterms([formula])
    return sum(is_costly_op(term) or term.op == "call" for term in terms), len(terms)
