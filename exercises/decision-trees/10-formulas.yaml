id: formulas
title: The formulas, from memory
kind: written
prompt: |
  Without looking back, write down two formulas, as plain text, Python or LaTeX. Any equivalent form is right.

  - `entropy`: the entropy in bits of a set with any number of classes, where class `i` has the share `p_i`.
    Write `sum(...)` for a sum over the classes.
  - `gain`: the information gain of splitting a `parent` of `N` examples into `L` and `R`. Write `H(L)` for the
    entropy of `L`, and `|L|` for its size.
parts:
  entropy:
    type: formula
    points: 3
    answer: -sum(p_i * log2(p_i))
    log_base: 2
    symbols:
      p_i: {between: [0.1, 1], total: 1}
    wrong:
      natural-log: -sum(p_i * ln(p_i))
      log10: -sum(p_i * log10(p_i))
      missing-minus: sum(p_i * log2(p_i))
      gini-for-entropy: 1 - sum(p_i ** 2)
  gain:
    type: formula
    points: 3
    answer: H(parent) - sum(n_i / N * H(i))
    symbols:
      H(parent): {}
      H(i): {}
      n_i: {between: [2, 30], spellings: ["|i|"]}
      N: {equals: sum(n_i)}
    members: [L, R]
    terms: [2]
