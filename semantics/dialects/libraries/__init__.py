"""Functions that a module only declares, and whose meaning a well-known library fixes."""
