"""The syntax of lit tests, for both `opt` and `review`."""
