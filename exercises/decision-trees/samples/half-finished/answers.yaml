# Type each answer after its colon and a space. Give numbers to three decimal places.

entropy-by-hand: 0.92

gain-at-3.5:
  parent: 1
  left: 0
  right: 0
  gain: 1

gain-variant:
  left: 0.811
  right: 0.918
  gain: 0.136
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
