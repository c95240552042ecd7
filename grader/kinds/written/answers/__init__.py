"""Reads answers.yaml."""
