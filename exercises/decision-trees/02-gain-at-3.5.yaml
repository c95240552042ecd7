id: gain-at-3.5
title: Information gain by hand
kind: written
prompt: |
  A split divides the $N$ examples of a parent into a left side $L$ and a right side $R$. Its information
  gain is the entropy that it removes:

  $$\text{gain} = H(\text{parent}) - \frac{|L|}{N} H(L) - \frac{|R|}{N} H(R)$$

  Split the running example at $x = 3.5$, with smaller values going left.

  ![The values 1 to 6 have labels 0, 0, 0, 1, 1, 1. The split lies between 3 and 4.](figures/example.svg "{'labels': [0, 0, 0, 1, 1, 1]}")

  Give the entropy of the `parent`, of the `left` side and of the `right` side, and then the `gain`,
  each to three decimal places. Remember that $0 \log_2 0$ counts as 0.
parts:
  parent: {type: number, points: 2, value: "entropy([0, 0, 0, 1, 1, 1])", expect: 1, places: 3, unit: bits}
  left: {type: number, points: 1, value: "entropy([0, 0, 0])", expect: 0, places: 3, unit: bits}
  right: {type: number, points: 1, value: "entropy([1, 1, 1])", expect: 0, places: 3, unit: bits}
  gain:
    type: number
    points: 4
    value: information_gain([0, 0, 0, 1, 1, 1], [0, 0, 0], [1, 1, 1])
    expect: 1
    places: 3
    unit: bits
    follows: parent - left / 2 - right / 2
