"""Runs students' code in a confined process. It imports nothing from the rest of the grader."""
