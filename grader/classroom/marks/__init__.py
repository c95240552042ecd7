"""What people give by hand: marks, overrides and adjustments."""
