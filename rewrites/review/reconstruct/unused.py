"""A test that returns nothing is compared on the values that it computes and never uses."""

import re

from rewrites.mlir.module import Definition
from rewrites.passes.observers import OBSERVER, with_observers
from rewrites.review.filecheck.patterns import TooLoose
from rewrites.review.reconstruct.completions import Draft
from rewrites.review.reconstruct.statements import Kind, Listed
from semantics.ir import walk

NOTE = "The test returns nothing, so its unused values are compared with the listed ones, in order."


class Observed:
    """The source with observers, and the matching ones for each target."""

    def __init__(self, source: Definition, listed: Listed, first: Draft) -> None:
        module = with_observers(source.module, spare_results=False)
        self.source = module.symbols[source.scope, source.name]
        self._observers = [op for op in walk(self.source.function.body) if op.name == OBSERVER]
        used = {name for each in listed.statements for name in each.operands}
        self._ends = [
            at
            for at, each in enumerate(listed.statements)
            if each.kind is not Kind.RETURN
            and (values := first.lines[at].values)
            and used.isdisjoint(values)
            and module.is_registered(each.text.split()[0].split("(")[0].strip('"'))
        ]
        self.applies = bool(self._observers and self._ends)
        self._is_ordered = all(
            listed.statements[at].kind is Kind.OP
            and (len(self._ends) == 1 or listed.statements[at].check.kind != "DAG")
            for at in self._ends
        )

    def matching(self, drafts: list[Draft]) -> list[Draft]:
        """The drafts whose unused values are, in number and type, those of the source."""
        wanted = [str(op.operands[0].type) for op in self._observers]
        fit = [
            draft
            for draft in drafts
            if len(found := [draft.types[name] for _, name in self._values(draft)]) == len(wanted)
            and all(map(_may_lower_to, wanted, found))
        ]
        if not fit or not self._is_ordered:
            raise TooLoose(
                "it returns nothing, and its CHECK lines do not show which op stands for "
                "each of its unused values"
            )
        return fit

    def observers(self, draft: Draft) -> dict[int, str]:
        """What follows the statement at each position."""
        after = dict.fromkeys(self._ends, "")
        for (at, name), op in zip(self._values(draft), self._observers, strict=True):
            attributes = f"{{id = {op.attributes['id']} : i64}}"
            after[at] += f' "{OBSERVER}"({name}) {attributes} : ({draft.types[name]}) -> ()'
        return after

    def _values(self, draft: Draft) -> list[tuple[int, str]]:
        return [(at, name) for at in self._ends for name in draft.lines[at].values]


def _may_lower_to(source: str, target: str) -> bool:
    signless = re.sub(r"(?:\b|(?<=x))[su](?=i\d)", "", source)
    return target in (source, signless, source.replace("index", "i64"))
