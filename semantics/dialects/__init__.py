"""One module or package per dialect. An op that several dialects share is defined once."""
