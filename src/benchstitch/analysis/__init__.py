"""Functions of a snapshot, a module for each question."""
