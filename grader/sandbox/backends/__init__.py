"""A module for each system's way to run children. `base.py` says what they share."""
