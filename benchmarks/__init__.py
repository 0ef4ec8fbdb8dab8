"""Speed and memory, measured against plain Z3 and Alive2 in one run. See docs/performance.md."""
