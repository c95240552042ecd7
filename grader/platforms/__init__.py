"""Handouts, and the runners inside them that grade on a student's machine or on a course platform.

`environment`, `launch` and `kernel` run straight from the engine's wheel before anything is installed,
so they import only the standard library.
"""
