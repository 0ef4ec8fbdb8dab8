"""Variants before and after the passes, with none of the text that only a report needs."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from rewrites.changes.claims import claim_of_change, counterpart, with_directives
from rewrites.claim import Claim
from rewrites.explore.batches import run_batch
from rewrites.explore.draft import Draft
from rewrites.explore.original import Original
from rewrites.mlir.module import Definition, Module
from rewrites.mlir.outline import Outline
from rewrites.mlir.tool import GENERIC_FORM, Tool, find_tool
from rewrites.mlir.wide_floats import with_exact_floats
from rewrites.passes.observers import (
    as_observer,
    as_spirv_call,
    observer_ids,
    with_calls_as_observers,
    with_observers,
)
from rewrites.text import Chunk, InputError

_OP_NAME = re.compile(r'"([\w.$]+)"\(')
_FLAG = re.compile(r"(?:overflow|fastmath)<[^>]*>|(?<=<\{)\w+(?=\}>)")
_TEST_VALUE = re.compile(r' = "test\.(?!with_bounds|reflect_bounds)')
_NO_TEXT = Outline(Chunk("", ""))


@dataclass(frozen=True)
class Trial:
    """A valid variant. An output is empty if the passes rejected it."""

    source: Module  # with its observers
    output: str | InputError
    old_output: str | InputError | None  # that of the program from before the change

    @property
    def is_idle(self) -> bool:
        """Whether the passes did nothing, or nothing that the old program does not."""
        return self.output in ("", self.source.generic, self.old_output)

    @property
    def effect(self) -> Hashable:
        """The ops that the passes removed and added, and the flags that they left. None if idle."""
        if self.is_idle or isinstance(self.output, InputError):
            return None
        texts = (self.source.generic, self.output)
        before, after = (Counter(_OP_NAME.findall(text)) for text in texts)
        flags = frozenset(_FLAG.findall(self.output))
        return frozenset(before - after), frozenset((after - before).items()), flags


def _test_values(module: Module) -> int:
    return len(_TEST_VALUE.findall(module.generic))


class Trials:
    """Takes the variants of one function through the passes."""

    def __init__(self, original: Original, against: str | None) -> None:
        self._original = original
        self._tool = tool = original.tool
        self.old_tool = find_tool(against, tool.timeout, tool.setup) if against else None
        self._spelling = as_observer

    def of_original(self) -> Trial:
        """The test itself. It also settles how observers are written for these passes."""
        text = self._original.text_of(self._original.draft)
        for self._spelling in as_observer, as_spirv_call:
            (trial,) = self.run([text])
            if trial and isinstance(trial.output, InputError):
                raise trial.output
            if trial and trial.output:
                return trial
        raise InputError("the passes reject it on its own, or with observers")

    def of(self, drafts: Sequence[Draft]) -> list[Trial | None]:
        """None for a draft that is invalid."""
        return self.run(self.verified(drafts))

    def verified(self, drafts: Sequence[Draft]) -> list[str | InputError]:
        """Each as mlir-opt reads it: empty if it is invalid, an error if the verifier dies."""
        texts = [self._original.text_of(draft) for draft in drafts]
        outputs = run_batch(self._tool, texts, [GENERIC_FORM])
        return [output.strip() if isinstance(output, str) else output for output in outputs]

    def run(self, verified: Sequence[str | InputError]) -> list[Trial | None]:
        modules = [self._module(text) for text in verified]
        sources = [
            module and with_observers(module, spare_results=False, spelling=self._spelling)
            for module in modules
        ]
        texts = [source.generic if source else "" for source in sources]
        new = self._through_passes(self._tool, texts)
        old = self._through_passes(self.old_tool, texts) if self.old_tool else [None] * len(new)
        return [
            Trial(source, output, old_output) if source else None
            for source, output, old_output in zip(sources, new, old, strict=True)
        ]

    def function_in(self, module: Module) -> Definition:
        if self._spelling is as_spirv_call:
            module = with_calls_as_observers(module)
        return next(each for each in module.definitions if each.name == self._original.claim.name)

    def claim(self, trial: Trial, output: str | InputError | None) -> Claim | None:
        """The claim that one of the trial's outputs refines it, if there is a pair to check."""
        if not (module := self._module(output)):
            return None
        if self._spelling is as_spirv_call:
            module = with_calls_as_observers(module)
        source = self.function_in(trial.source)
        target = counterpart(source, module)
        if not target or not observer_ids(source) <= observer_ids(target):
            return None
        if _test_values(trial.source) > _test_values(module):
            return None  # MLIR may know that such an op is pure or constant, and we do not
        bare = claim_of_change(self._original.claim, source, target, with_text=False)
        claim = with_directives(bare, self._original.directives)
        return claim if isinstance(claim, Claim) and claim.pairs else None

    def _module(self, text: str | InputError | None) -> Module | None:
        module = self._tool.module(_NO_TEXT, text) if text else None
        return module if isinstance(module, Module) else None

    def _through_passes(self, tool: Tool, texts: Sequence[str]) -> list[str | InputError]:
        results: list[str | InputError] = list(texts)
        for stage in self._original.stages:
            alive = {at: text for at, text in enumerate(results) if text and isinstance(text, str)}
            inputs = [with_exact_floats(text) for text in alive.values()]
            outputs = run_batch(tool, inputs, (*stage.passes, GENERIC_FORM))
            for at, output in zip(alive, outputs, strict=True):
                results[at] = output.strip() if isinstance(output, str) else output
        return results
