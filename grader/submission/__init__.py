"""What a student handed in, read without running any of it."""
