"""Claims from running real passes on real tests."""

from rewrites.passes.claims import claims_from_passes

__all__ = ["claims_from_passes"]
