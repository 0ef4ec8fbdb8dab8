"""What is to be proved? Claims read from files, families, pass runs and patches."""
