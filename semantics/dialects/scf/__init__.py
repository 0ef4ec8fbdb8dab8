"""Structured control flow. Other dialects share its ways of running and leaving a region."""

from semantics.dialects.scf.regions import execute_region, leave_region

__all__ = ["execute_region", "leave_region"]
