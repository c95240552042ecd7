"""The answer key: all that grading needs, built from the specs and the reference."""
