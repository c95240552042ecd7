"""All that runs inside the sandbox. It holds no answer, and imports nothing of the grader but `values`."""
