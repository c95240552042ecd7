# Type each answer after its colon and a space. Give numbers to three decimal places.

entropy-by-hand:

gain-at-3.5:
  parent:
  left:
  right:
  gain:

gain-variant:
  left:
  right:
  gain:
  # lower, equal or higher
  comparison:

overfitting:
  # Two or three sentences. Indent any further lines.
  why:
  # Two names, with a comma between them.
  hyperparameters:

formulas:
  # Plain text, Python or LaTeX.
  entropy:
  gain:
