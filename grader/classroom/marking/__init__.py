"""The marking page of `grader mark`. Only server.py needs the web framework."""
