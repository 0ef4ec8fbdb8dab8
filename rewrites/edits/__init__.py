"""Small changes to the text of a rewrite, which keep the user's names and layout."""
