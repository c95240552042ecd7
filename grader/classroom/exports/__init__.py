"""The files that go back to a platform."""
