"""Walking, rewriting and evaluating terms, without recursion."""

from collections.abc import Callable, Container, Iterable, Mapping
from operator import attrgetter

from semantics.terms.meaning import meaning_of
from semantics.terms.symbols import Model
from semantics.terms.term import Term, constant

by_age = attrgetter("serial")


def subterms(roots: Iterable[Term], skip: Container[Term] = ()) -> list[Term]:
    """Each term under the roots once, arguments first. The walk stops short of `skip`."""
    stack = [root for root in roots if root not in skip]
    seen = set(stack)
    while stack:
        for arg in stack.pop().args:
            if arg not in seen and arg not in skip:
                seen.add(arg)
                stack.append(arg)
    return sorted(seen, key=by_age)


def variables(*roots: Term) -> list[Term]:
    return [term for term in subterms(roots) if term.op == "variable"]


class Rewriter:
    """Rebuilds terms bottom up, with replacements and a rule for each node. It remembers them."""

    def __init__(
        self,
        replacements: Mapping[Term, Term] | None = None,
        rule: Callable[[Term], Term] | None = None,
    ) -> None:
        self.done = dict(replacements or {})
        self._rule = rule

    def __call__(self, root: Term) -> Term:
        done, rule = self.done, self._rule
        if root not in done:
            for term in subterms([root], done):
                new = term.rebuilt(tuple([done[arg] for arg in term.args]))
                done[term] = rule(new) if rule else new
        return done[root]


def substitute(root: Term, replacements: Mapping[Term, Term]) -> Term:
    return Rewriter(replacements)(root)


def under_model(model: Model, keep: Container[Term] = ()) -> Rewriter:
    """Puts in the model's value for each unknown function, and each variable but those kept."""

    def known(term: Term) -> Term:
        if term.op == "variable" and term not in keep:
            return constant(model.get(term.payload, 0), term.sort)
        if term.op == "call" and all(arg.is_constant for arg in term.args):
            arguments = tuple(arg.payload for arg in term.args)
            return constant(term.payload.value(model, arguments, term.width), term.width)
        return term

    return Rewriter(rule=known)


class Evaluator:
    """Terms compiled once, to be evaluated under many models."""

    def __init__(self, *roots: Term) -> None:
        self.terms = subterms(roots)
        slot = {term: index for index, term in enumerate(self.terms)}
        self._start = [term.payload if term.is_constant else 0 for term in self.terms]
        self._variables = [(slot[t], t.payload) for t in self.terms if t.op == "variable"]
        self._model: Model = {}
        self._steps = [
            (slot[term], self._meaning(term), [slot[arg] for arg in term.args])
            for term in self.terms
            if term.args
        ]
        self._roots = [slot[root] for root in roots]

    def _meaning(self, term: Term) -> Callable[..., int]:
        if term.op == "call":
            return lambda *args: term.payload.value(self._model, args, term.width)
        return meaning_of(term.op, term.sort, term.args[0].sort, term.args[-1].sort, term.payload)

    def _run(self, model: Model) -> list[int]:
        self._model = model
        values = self._start.copy()
        for index, name in self._variables:
            values[index] = model.get(name, 0)
        for index, meaning, args in self._steps:
            if len(args) == 2:
                values[index] = meaning(values[args[0]], values[args[1]])
            elif len(args) == 1:
                values[index] = meaning(values[args[0]])
            else:
                values[index] = meaning(*[values[arg] for arg in args])
        return values

    def __call__(self, model: Model) -> int:
        """The value of the first root."""
        return self._run(model)[self._roots[0]]

    def of_roots(self, model: Model) -> list[int]:
        values = self._run(model)
        return [values[index] for index in self._roots]

    def all_values(self, model: Model) -> dict[Term, int]:
        return dict(zip(self.terms, self._run(model), strict=True))
