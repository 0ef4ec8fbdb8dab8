"""General ways to settle a formula, one per module, which `ladder` tries cheapest first."""
