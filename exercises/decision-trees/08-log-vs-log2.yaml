id: log-vs-log2
title: Find the bug
kind: function
prompt: |
  The function `entropy_bits(y)` in `solution.py` should return the entropy of the labels `y` in bits, by the same
  rules as `entropy`. It runs without an error, but for `[0, 1]` it returns 0.693, and a fair coin holds exactly 1 bit.

  Find the bug and fix it. Compare a few of its answers with the right ones: what do the errors have in common?
call: entropy_bits(y)
inputs: {y: int array}
tolerance: 3.0e-4
credit: {natural-log: 0, log10: 0}  # the base is the whole exercise
groups:
  - name: two classes
    points: 4
    cases:
      - {y: [0, 1], expect: 1}
      - {y: [1, 1, 1, 1, 0, 0], expect: 0.9183}
    generate: {with: two_classes, count: 1}
  - name: any number of classes
    points: 3
    cases:
      - {y: [], expect: 0}
      - {y: [1, 1], expect: 0}
      - {y: [0, 1, 2], expect: 1.585}
    generate: {with: more_classes, count: 1}
