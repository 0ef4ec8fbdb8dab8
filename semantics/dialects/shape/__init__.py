"""The `shape` dialect, for shapes of every rank."""
