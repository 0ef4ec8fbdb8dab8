"""Float formats, correctly rounded arithmetic and fast-math flags."""
