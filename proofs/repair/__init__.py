"""What a refuted rewrite must change or check to be sound, and the general form of an example.

Nothing here decides a verdict. A guess becomes a repair only when the ordinary prover proves the
whole rewrite file that states it.
"""
