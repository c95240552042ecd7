"""Finds the ways in which function exercises would mark unfairly."""
