"""Rules of proof beyond one query: for loops, for large functions, and for a tolerance."""
