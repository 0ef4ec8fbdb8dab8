"""The trusted core: the refinement formula, its quantifiers, and the only code that says `proved`.

It imports no search. A search may suggest choices for the source and inputs for a counterexample,
and the kernel checks both, so a bad suggestion costs only time.
"""
