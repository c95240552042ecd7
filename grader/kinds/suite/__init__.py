"""Suites: an instructor's own tests, run under pytest in one process against a student's code in another."""
