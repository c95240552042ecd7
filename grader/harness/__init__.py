"""Takes submissions through sandbox and judge, as a pytest run."""
