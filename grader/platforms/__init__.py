"""Handouts for students, and autograding on outside platforms."""
