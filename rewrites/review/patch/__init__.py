"""From the text of a patch to the tests that it changes."""
