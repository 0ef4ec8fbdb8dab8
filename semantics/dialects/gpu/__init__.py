"""The `gpu` dialect's subgroup ops and ids, and what the dialects of its targets share with it."""
