"""The subgroup ops of the `gpu` dialect."""
