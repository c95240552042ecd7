"""Reads mathematics as people type it: plain text, Python, LaTeX or Unicode. Nothing here calls `eval`."""
