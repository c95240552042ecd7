id: information-gain
title: Information gain
kind: function
prompt: |
  Write `information_gain(parent, left, right)`, which returns the gain, in bits, of dividing the $N$ labels
  `parent` into `left` and `right`:

  $$\text{gain} = H(\text{parent}) - \frac{|L|}{N} H(L) - \frac{|R|}{N} H(R)$$

  - All three are integer arrays, with any number of classes. `parent` is never empty.
  - One side may be empty. Such a split gains 0.
  - If you round, keep at least four decimal places.

  Call your `entropy`. Do not trust the running example alone: several wrong formulas give 1 there too.
  Try sides of different sizes.
call: information_gain(parent, left, right)
inputs: {parent: int array, left: int array, right: int array}
tolerance: 3.0e-4
uses: [entropy]
near_miss: 0.5
groups:
  - name: two classes
    points: 4
    cases:
      - {parent: [0, 1, 0, 0, 1], left: [0, 1], right: [0, 0, 1], expect: 0.02}
      - {parent: [0, 0, 1, 0, 1, 1], left: [0, 0, 1], right: [0, 1, 1], expect: 0.0817}
    generate: {with: two_class_split, count: 1}
  - name: more classes
    points: 4
    cases:
      - {parent: [0, 1, 2, 2, 1, 0, 2], left: [0, 1, 2], right: [2, 1, 0, 2], expect: 0.0202}
    generate: {with: three_class_split, count: 1}
  - name: a pure or empty side
    points: 2
    cases:
      - {parent: [0, 0, 0, 1, 1, 1], left: [0, 0, 0], right: [1, 1, 1], expect: 1}
      - {parent: [0, 1, 0, 0, 1, 0], left: [], right: [0, 1, 0, 0, 1, 0], expect: 0}
      - {parent: [1, 1, 0, 1, 1, 0], left: [1, 1, 0, 1, 1, 0], right: [], expect: 0}
      - {parent: [1, 0, 1, 0, 0], left: [1], right: [0, 1, 0, 0], expect: 0.3219}
    generate: {with: split_with_pure_side, count: 1}
