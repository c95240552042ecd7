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
    log_base: 2  # books on information theory leave the base out
    symbols:
      p_i: {between: [0.1, 1], total: 1}
      N: {between: [10, 40], spellings: [n, "|S|", total]}
      n_i: {equals: p_i * N, spellings: ["|S_i|"]}
    words:
      p: [prob, probs, probability, probabilities, pr, share, shares, proportion]
      n: [count, counts]
      S: [D, y]
      i: [class, label]
    wrong:
      natural-log: -sum(p_i * ln(p_i))
      log10: -sum(p_i * log10(p_i))
      missing-minus: sum(p_i * log2(p_i))
      two-classes-only: -p * log2(p) - (1 - p) * log2(1 - p)
      one-term-only: -p * log2(p)
      gini-for-entropy: 1 - sum(p_i ** 2)
  gain:
    type: formula
    points: 3
    answer: H(parent) - sum(n_i / N * H(i))
    symbols:
      H(parent): {spellings: [parent_H, H]}
      H(i): {spellings: ["H(S_i)", i_H]}
      n_i: {between: [2, 30], spellings: ["|i|", "|S_i|", i]}
      N: {equals: sum(n_i), spellings: [n, "|parent|", "|N|", n_parent, n_total, total]}
      w_i: {equals: n_i / N}
    words:
      H: [entropy, E, I]
      parent: [S, D, P, y, T, root, before]
      S: [D, y, T, child]
      n: [size, count]
      w: [weight, p]
      i: [child, children, side]
      L: [left]
      R: [right]
    members: [L, R]
    terms: [2]
    wrong:
      unweighted-children:
        - H(parent) - H(L) - H(R)
        - H(parent) - (H(L) + H(R)) / 2
      swapped-weights: H(parent) - |R| / N * H(L) - |L| / N * H(R)
      parent-assumed-one: 1 - |L| / N * H(L) - |R| / N * H(R)
      children-only: '|L| / N * H(L) + |R| / N * H(R)'
