entropy-by-hand: 0.637

gain-at-3.5:
  parent: 0.693
  left: 0
  right: 0
  gain: 0.693

gain-variant:
  left: 0.637
  right: 0.637
  gain: 0.057
  comparison: lower

overfitting:
  why: The last splits rest on one or two examples, so they fit noise in the training set. New data has other noise.
  hyperparameters: max_depth, min_samples_leaf

formulas:
  entropy: -sum(p_i * ln(p_i))
  gain: H(parent) - |L|/N * H(L) - |R|/N * H(R)
