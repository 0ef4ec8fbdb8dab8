"""The `tensor` dialect."""
