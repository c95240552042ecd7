id: entropy-by-hand
title: Entropy by hand
kind: written
prompt: |
  Entropy measures how mixed a set of labels is. If class $c$ makes up a share $p_c$ of the set, then

  $$H = -\sum_c p_c \log_2 p_c$$

  in bits. A set with one class has entropy 0, and an even mix of two classes has entropy 1.

  A set has **4 positive and 2 negative** examples. Give its entropy to three decimal places.

  On a calculator, $\log_2 p = \ln p / \ln 2$.
parts:
  entropy: {type: number, points: 5, value: "entropy([1, 1, 1, 1, 0, 0])", expect: 0.918, places: 3, unit: bits}
