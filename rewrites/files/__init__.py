"""Rewrite files: pairs of @src and @tgt, their directives, and families of them."""
