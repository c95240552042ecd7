"""The values that cross the edge of the sandbox. This is the lowest layer: it imports nothing else of the grader."""
