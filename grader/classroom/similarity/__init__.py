"""Which submissions are unusually alike. It is evidence for a person, and moves no score."""
