"""How many programs a test generates."""

import os

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

SCALE = 25 if os.environ.get("ORACLES") == "long" else 1


def generated(examples):
    """Run a test on that many seeded generators, given as `rng`."""
    configured = settings(
        max_examples=examples * SCALE,
        derandomize=True,
        phases=[Phase.generate],  # a seed does not shrink
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    return lambda test: configured(given(rng=st.randoms(use_true_random=True))(test))
