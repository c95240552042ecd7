"""Finds out why code is wrong, whatever the kind of exercise."""
