"""Questions that are answered in answers.yaml."""
