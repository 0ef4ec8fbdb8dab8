"""`opt --explore`: looks for a variant of a test function that the passes miscompile.

`search` is the loop, which runs in a worker for each function. `screening` tells quickly whether a
variant looks wrong, `causes` shrinks one that does, and `confirming` has the gate itself refute it.
"""
