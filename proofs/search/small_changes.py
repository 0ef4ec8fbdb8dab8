"""A large pair with a small change: proving it by its hunks, or refuting it at one of them."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from proofs.decision import Cause
from proofs.kernel.obligation import Obligation
from proofs.kernel.replay import Refutation
from proofs.kernel.rules.hunks import Difference, Hunk
from proofs.kernel.verdict import Judgement, judge
from proofs.search.alignment import hunks_between, widened
from proofs.search.effort import Effort
from proofs.search.outlines import outline_of, prefix_for
from proofs.search.refutation import refute
from proofs.search.searcher import Searcher
from rewrites.claim import Pair, Verdict
from semantics.errors import Unsupported
from semantics.execution.settings import ExecutionSettings
from semantics.terms import Model

FEWEST_OPS = 64  # a smaller pair is quickly decided as a whole
# In turn: ops by which each hunk is widened, levels of integer ops above it, share of the time.
ATTEMPTS = ((0, 0, 0.5), (0, 4, 0.04), (2, 4, 0.04), (12, 4, 0.04))
SHARE_TO_REFUTE = 0.7


def judge_small_change(
    pair: Pair, settings: ExecutionSettings, sizes: tuple[int, ...], effort: Effort
) -> Judgement | None:
    """None if the pair is not of that kind."""
    if sum(1 for _ in pair.source.ops()) < FEWEST_OPS:
        return None
    difference = Difference(pair, settings.registry)
    hunks = hunks_between(difference.source, difference.target) if difference.is_admitted else None
    if hunks is None or 2 * sum(len(hunk.source) for hunk in hunks) > len(difference.source.ops):
        return None
    lemmas = _Lemmas(effort)
    if proof := lemmas.proof(difference, hunks, settings):
        outline = outline_of(pair.source, settings.registry)
        itself = Pair(outline, outline)
        judged = judge(itself, settings, sizes, effort.schedule, Searcher(itself, effort))
        if judged.verdict is not Verdict.PROVED:
            return judged
        assumptions = dict.fromkeys((*judged.assumptions, *proof.assumptions))
        return replace(proof, assumptions=tuple(assumptions))
    return judge(pair, settings, sizes, effort.schedule, _Aimed(pair, effort, lemmas.refuted))


@dataclass
class _Lemmas:
    effort: Effort
    refuted: list[tuple[Pair, Model]] = field(default_factory=list)

    def proof(
        self, difference: Difference, hunks: list[Hunk], settings: ExecutionSettings
    ) -> Judgement | None:
        whole = self.effort
        for width, depth, share in ATTEMPTS:
            self.effort = whole.within(share * whole.deadline.left)
            with suppress(Unsupported):
                wider = widened(hunks, difference.source, width)
                judged = difference.judge(wider, depth, settings, self._judge)
                if judged and judged.verdict is Verdict.PROVED:
                    return judged
                if judged and judged.cause is Cause.TIMEOUT:
                    break
        return None

    def _judge(self, lemma: Pair, settings: ExecutionSettings) -> Judgement:
        judged = judge(lemma, settings, (), self.effort.schedule, _Unpolished(lemma, self.effort))
        self.refuted += [(lemma, judged.replay.model)] if judged.replay else []
        return judged


@dataclass(frozen=True)
class _Unpolished(Searcher):
    """Nobody sees a lemma's counterexample."""

    def settle(self, obligation: Obligation, seconds: float) -> Refutation | None:
        effort = self.effort.on(obligation.query).within(seconds)
        return refute(self.pair, obligation, effort, polish=False)


@dataclass(frozen=True)
class _Aimed(Searcher):
    refuted: list[tuple[Pair, Model]]  # lemmas, each with its counterexample

    def quick_refutation(self, settings: ExecutionSettings) -> Refutation | None:
        from proofs.search.aiming import Aim, refute_at  # NumPy is slow to load

        aim = None
        for lemma, model in self.refuted[:1]:
            *taken_in, _placeholder = lemma.source.entry.body[0].arguments
            prefix = prefix_for(self.pair.source, tuple(taken_in))
            aim = Aim(lemma, model, prefix) if prefix else None
        effort = self.effort.within(SHARE_TO_REFUTE * self.effort.deadline.left)
        return refute_at(self.pair, aim, settings, effort)
