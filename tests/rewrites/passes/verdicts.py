from proofs.prover import decide
from proofs.run.combine import Decided, combine
from proofs.settings import Settings


def result_of(claim):
    """What a run would report for the claim, decided in this process."""
    switches = frozenset(name for name, is_set in claim.switches.items() if is_set)
    settings = Settings(timeout=60, switches=switches)
    decided = [Decided(pair, decide(pair, settings), 0) for pair in claim.pairs]
    return combine(claim, decided, settings)


def verdicts(claims):
    return {claim.name: result_of(claim).verdict.value for claim in claims}
