"""Finds each student's files in a platform's download."""
