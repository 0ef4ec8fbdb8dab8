"""From CHECK lines to the target functions that they allow."""
