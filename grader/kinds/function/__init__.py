"""Code that is called on cases."""
