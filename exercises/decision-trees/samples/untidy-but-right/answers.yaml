Entropy_By_Hand: -(4/6)*log2(4/6) - (2/6)*log2(2/6)

gain-at-3.5:
	parent:1.0
	left: 0 bits
	right: 0
	gain: 1 bit

gain-variant:
  left: 0,918
  right: H = .9183
  gain: ≈0.082
  comparison: Lower

overfitting:
  why: It memorises the training set: each odd example gets its own leaf, and new data is odd in other ways.
  hyperparameters: max_leaf_nodes and ccp_alpha

formulas:
  entropy: H(S) = −Σ pᵢ log₂ pᵢ
  gain: H(parent) - \frac{|L|}{N} H(L) - \frac{|R|}{N} H(R)
