"""Class lists, and who each submission belongs to."""
