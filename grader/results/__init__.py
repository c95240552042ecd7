"""What grading and `verify` give: results, excerpts of a student's source, findings."""
