"""The operands of one line, and the values that the open ones could be."""

import re
from collections.abc import Iterator, Mapping
from itertools import product

from rewrites.mlir.lexing import STRING
from rewrites.review.reconstruct.fitting import Types
from rewrites.review.reconstruct.statements import OPEN, OPERAND

_TOKEN = re.compile(rf"{STRING}|(?P<operand>{OPERAND.pattern})")


class NumberedLine:
    """A line whose operands are numbered `%0`, `%1`, ..., some of them still to be picked."""

    def __init__(
        self,
        text: str,
        scope: Mapping[str, str],
        picked: Mapping[str, str],
        declared: tuple[str, ...] = (),
    ) -> None:
        self.scope = scope
        self.operands: list[str] = []

        def number(token: re.Match[str]) -> str:
            name = token["operand"]
            if not name:
                return token[0]
            if name in declared:
                return f"%{name}"  # doubled, so as not to be taken for a number
            position = len(self.operands)
            self.operands.append(f"{OPEN}at{position}" if name == OPEN else picked.get(name, name))
            return f"%{position}"

        self.text = _TOKEN.sub(number, text)
        self.open = [name for name in dict.fromkeys(self.operands) if name.startswith(OPEN)]

    def typings(self) -> Iterator[Types]:
        """The types that the operands could have."""
        if any(name not in self.scope for name in self.operands if name not in self.open):
            return
        kinds = list(dict.fromkeys(self.scope.values())) if self.open else []
        for chosen in product(kinds, repeat=len(self.open)):
            types = dict(zip(self.open, chosen, strict=True))
            yield tuple(types.get(name) or self.scope[name] for name in self.operands)

    def picks(self, types: Types) -> Iterator[dict[str, str]]:
        """The values of those types that the open operands could be."""
        wanted = dict(zip(self.operands, types, strict=False))
        agree = [
            self.scope.get(n, wanted[n]) == t for n, t in zip(self.operands, types, strict=False)
        ]
        if len(types) == len(self.operands) and all(agree):
            options = [[v for v, t in self.scope.items() if t == wanted[n]] for n in self.open]
            for chosen in product(*options):
                yield dict(zip(self.open, chosen, strict=True))

    def with_values(self, numbered: str, picks: dict[str, str]) -> str:
        def value(token: re.Match[str]) -> str:
            if token["number"] is None:
                return token["kept"] or token[0]
            name = self.operands[int(token["number"])]
            return picks.get(name, name)

        return re.sub(rf"{STRING}|%(?P<kept>%[\w$.-]+)|%(?P<number>\d+)", value, numbered)
