"""The memory model: buffers, the views of them that memrefs are, and what each side wrote.

Ops use `access.py`. docs/memory.md describes the model.
"""
