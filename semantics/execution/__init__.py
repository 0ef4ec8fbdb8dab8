"""Running a function symbolically: what its ops can do, and what the run yields."""
