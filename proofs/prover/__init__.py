"""Deciding whether one target refines one source."""

from proofs.prover.deciding import decide

__all__ = ["decide"]
