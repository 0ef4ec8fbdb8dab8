"""From inputs to a report: read claims, decide their pairs in parallel, and judge the results."""
