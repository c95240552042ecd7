id: entropy
title: Entropy
kind: function
prompt: |
  Write `entropy(y)`, which returns the entropy of the labels `y` in bits:

  $$H = -\sum_c p_c \log_2 p_c$$

  - `y` is a 1-D array of non-negative integers. There may be any number of classes, and their numbers may have gaps.
  - A class that does not occur adds nothing: $0 \log_2 0 = 0$.
  - An empty `y` has entropy 0.
  - If you round, keep at least four decimal places.

  Start by counting how often each label occurs. Then try `[1, 1]` and `[]`, where most first attempts fail.
call: entropy(y)
inputs: {y: int array}
tolerance: 3.0e-4  # room for an epsilon in the logarithm, and for rounding each term to four places
near_miss: 0.5
groups:
  - name: two classes
    points: 3
    cases:
      - {y: [0, 0, 1], expect: 0.9183}
      - {y: [0, 0, 0, 1, 1, 1], expect: 1}
      - {y: [1, 1, 1, 1, 0, 0], expect: 0.9183}
      - {y: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], expect: 0.2423}  # a rare class counts too
    generate: {with: two_classes, count: 2}
  - name: more classes
    points: 4
    cases:
      - {y: [0, 1, 2], expect: 1.585}
      - {y: [0, 1, 2, 3, 4, 5, 6, 7], expect: 3}
    generate: {with: more_classes, count: 2}
  - name: classes that do not occur
    points: 2
    cases:
      - {y: [1, 1], expect: 0}
      - {y: [0, 0, 0], expect: 0}
      - {y: [0, 2, 2, 11], expect: 1.5}
    generate: {with: skipped_classes, count: 1}
  - name: no labels, or a few
    points: 1
    cases:
      - {y: [], expect: 0}
    generate: {with: two_classes, count: 1}
