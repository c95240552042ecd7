"""Work that a person judges: code, a figure, or a text cell of a notebook."""
