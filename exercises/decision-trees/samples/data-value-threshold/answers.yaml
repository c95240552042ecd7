entropy-by-hand: 0.918

gain-at-3.5:
  parent: 1
  left: 0
  right: 0
  gain: 1

gain-variant:
  left: 0.918
  right: 0.918
  gain: 0.082
  comparison: lower

overfitting:
  why: The last splits rest on one or two examples, so they fit noise in the training set. New data has other noise.
  hyperparameters: max_depth, min_samples_leaf

formulas:
  entropy: -sum(p_i * log2(p_i))
  gain: H(parent) - |L|/N * H(L) - |R|/N * H(R)
