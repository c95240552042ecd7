"""Makes an assignment from what an instructor already has: tests, or another grader's notebook."""
