"""The `vector` dialect, memory ops aside."""
