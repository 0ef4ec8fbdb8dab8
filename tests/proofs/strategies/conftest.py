import pytest


class Clock:
    """It stands still until a test moves it."""

    now = 1000.0

    def monotonic(self):
        return self.now


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    for module in ("proofs.kernel.answers", "proofs.strategies.sweeping"):
        monkeypatch.setattr(f"{module}.time", clock)
    return clock
