"""Guesses, sampling and shrinking. None of it is trusted: the kernel checks what it suggests."""
