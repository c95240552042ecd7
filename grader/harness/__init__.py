"""Jobs grade submissions, pytest's items report each exercise, and the reports are published."""
