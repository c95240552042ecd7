"""Exercises in which a file is run as a program, and judged by what it prints, writes and exits with."""
