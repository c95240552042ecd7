"""Help for the author of an assignment."""
