# The written exercises that these tests mark, one YAML document each.
id: by-hand
title: By hand
kind: written
prompt: Give the entropy.
parts:
  entropy: {type: number, points: 4, value: "entropy([4, 2])", expect: 0.918, places: 3, unit: bits}
---
id: split-3.5
title: A split
kind: written
prompt: Give the gain.
parts:
  left: {type: number, points: 1, value: "entropy([2, 1])", places: 3}
  right: {type: number, points: 1, value: "entropy([1, 3])", places: 3}
  the-gain:
    type: number
    points: 4
    value: gain([2, 1], [1, 3])
    places: 3
    follows: 0.98523 - 3 / 7 * left - 4 / 7 * right
  comparison:
    type: choice
    points: 2
    options: [lower, equal, higher]
    synonyms: {lower: [less, goes down, "<"], higher: [more]}
    answer: lower
    follows: "'lower' if the_gain < 1 else 'higher'"
---
id: words
title: In words
kind: written
prompt: Explain.
parts:
  why: {type: text, points: 4, rubric: Mentions noise.}
  limits:
    type: names
    points: 4
    count: 2
    names: [max_depth, min_samples_leaf, min_samples_split, max_leaf_nodes, ccp_alpha]
    synonyms: {max_depth: [maximum depth]}
    others: [criterion, splitter]
---
id: formulas
title: Formulas
kind: written
prompt: From memory.
parts:
  entropy:
    type: formula
    points: 3
    answer: -sum(p_i * log2(p_i))
    symbols:
      n_i: {between: [1, 20]}
      N: {equals: sum(n_i), spellings: ["|S|"]}
      p_i: {equals: n_i / N}
      q: {equals: p_2}
    words:
      p: [prob, probs, Pr]
      "1": ["+", pos, "yes"]
      "2": ["-", neg, "no", "0"]
    members: ["1", "2"]
    wrong:
      natural-log: -sum(p_i * ln(p_i))
      missing-minus: sum(p_i * log2(p_i))
  gain:
    type: formula
    points: 3
    answer: H(S) - sum(n_i / N * H(i))
    symbols:
      H(S): {spellings: [S_H, H]}
      H(i): {spellings: [H(S_i), i_H]}
      n_i: {between: [2, 30], spellings: ["|i|", "|S_i|", i]}
      N: {equals: sum(n_i), spellings: ["|S|", N_S]}
      w_i: {equals: n_i / N}
    words:
      H: [entropy, E]
      S: [parent, P, D, "y"]
      i: [child, children]
      w: [p, weight]
      L: [left, "1"]
      R: [right, "2"]
    members: [L, R]
    wrong:
      unweighted: [H(S) - sum(H(i)), H(S) - mean(H(i))]
