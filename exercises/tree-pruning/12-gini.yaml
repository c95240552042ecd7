id: gini
title: Gini impurity
kind: function
prompt: |
  Gini impurity is another measure of how mixed labels are: the chance that two labels, drawn at random with
  replacement, differ. With $p_c$ the share of class $c$:

  $$G = 1 - \sum_c p_c^2$$

  Write `gini(y)`, which returns it to within 0.0001. Here there may be **any number of classes**, so `y` is a numpy
  array of class numbers 0, 1, 2, and so on. It is not empty. A pure set gives 0, and an even mix of two classes 0.5.
call: gini(y)
inputs: {y: int array}
tolerance: 1.0e-4
near_miss: 0.5
groups:
  - name: one or two classes
    points: 2
    cases:
      - {y: [0, 0, 0, 1], expect: 0.375}
      - {y: [1, 0, 0, 1], expect: 0.5}
      - {y: [1, 1, 1], expect: 0}
    generate: {with: two_classes, count: 4}
  - name: more classes
    points: 2
    cases:
      - {y: [0, 1, 2], expect: 0.6667}
    generate: {with: many_classes, count: 4}
