id: gain-variant
title: The same split, other labels
kind: written
prompt: |
  Now the labels are `0 0 1 0 1 1`. Split at $x = 3.5$ again.

  ![The values 1 to 6 have labels 0, 0, 1, 0, 1, 1. The split lies between 3 and 4.](figures/example.svg "{'labels': [0, 0, 1, 0, 1, 1]}")

  Give the entropy of the `left` side and of the `right` side, and the `gain`, each to three decimal places.
  The parent still has three examples of each class.

  For `comparison`, say whether this gain is `lower` than, `equal` to or `higher` than the last exercise's.
parts:
  left: {type: number, points: 1, value: "entropy([0, 0, 1])", expect: 0.918, places: 3, unit: bits}
  right: {type: number, points: 1, value: "entropy([0, 1, 1])", expect: 0.918, places: 3, unit: bits}
  gain:
    type: number
    points: 4
    value: information_gain([0, 0, 1, 0, 1, 1], [0, 0, 1], [0, 1, 1])
    expect: 0.082
    places: 3
    unit: bits
    follows: earlier('gain-at-3.5', 'parent') - left / 2 - right / 2
  comparison:
    type: choice
    points: 2
    options: [lower, equal, higher]
    synonyms:
      lower: [less, smaller, worse, decreases]
      equal: [same, unchanged]
      higher: [more, greater, larger, bigger, better, increases]
    answer: lower
    follows: >-
      'lower' if gain < earlier('gain-at-3.5', 'gain') else
      'higher' if gain > earlier('gain-at-3.5', 'gain') else 'equal'
