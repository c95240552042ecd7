"""What `grader verify` finds in suites: the wrong code that their tests let through."""
