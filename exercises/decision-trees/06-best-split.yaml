id: best-split
title: The best split
kind: function
prompt: |
  Write `best_split(X, y)`, which returns the `(feature, threshold)` with the highest information gain.
  For the running example that is `(0, 3.5)`.

  - `X` is a 2-D float array with a row for each example and a column for each feature. `y` holds the rows'
    integer labels, of any number of classes. `feature` is a column's index.
  - Try every feature. Its candidate thresholds are the **midpoints of consecutive distinct values**: for the
    column `[5, 1, 2, 1]`, they are 1.5 and 3.5. Rows come in any order, and values may repeat or be negative.
  - Rows below the threshold go left, and the others go right.
  - If no feature has two different values, return `None`.
  - If several splits share the highest gain (within 0.0001), any of them is right. If that gain is 0, so is `None`.

  Call your `information_gain`. A comparison such as `X[:, 0] <= 3.5` gives a mask that picks rows of `y`.
call: best_split(X, y)
inputs: {X: float array, y: int array}
tolerance: 1.0e-4
# (None, None) also says "no split", and a third item, such as the gain, is ignored.
read: None if result is None or (result[0] is None and result[1] is None) else result[:2]
accept: right_splits
lend_as:  # a student's tree expects the split in the shape that their own best_split gives it
  - result or (None, None)
  - result and (*result, 1.0)
  - (*result, 1.0) if result else (None, None, 0.0)
uses: [entropy, information_gain]
figure: figures/split.svg
figure_data: split_figure
near_miss: 0.5
groups:
  - name: one feature, in order
    points: 4
    cases:
      - {X: [[1], [2], [3], [4], [5], [6]], y: [0, 0, 0, 1, 1, 1], expect: [0, 3.5]}
      - {X: [[1], [2], [3], [4], [5], [6]], y: [0, 0, 1, 0, 1, 1]}  # 2.5 and 4.5 tie
      - X: [[1], [2], [3], [4], [5], [6], [7], [8]]  # Gini impurity prefers 7.5
        y: [0, 0, 0, 0, 1, 0, 0, 1]
        expect: [0, 4.5]
      - {X: [[1], [2], [3], [4], [5], [6]], y: [0, 2, 0, 1, 2, 3], expect: [0, 3.5]}  # and here 5.5
      - X: [[1], [2], [3], [4], [5], [6], [7], [8], [9], [10], [11], [12], [13], [14]]
        y: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1]
        expect: [0, 12.5]
    generate: {with: sorted_rows, count: 1}
  - name: rows in any order, and repeated values
    points: 4
    cases:
      - {X: [[5], [1], [2]], y: [1, 0, 0], expect: [0, 3.5]}
      - {X: [[1], [-1], [-4], [1], [-1]], y: [0, 1, 1, 0, 1], expect: [0, 0]}
      - {X: [[0.004], [0.001], [0.002], [0.001]], y: [1, 0, 1, 0], expect: [0, 0.0015]}
      # However equal values are ordered, in one of these the labels do not change across the gap.
      - {X: [[1], [2], [1]], y: [0, 1, 1], expect: [0, 1.5]}
      - {X: [[1], [2], [1]], y: [1, 1, 0], expect: [0, 1.5]}
    generate: {with: shuffled_rows, count: 1}
  - name: several features
    points: 7
    cases:
      - {X: [[1, 2], [1, 6], [2, 2]], y: [0, 1, 0], expect: [1, 4]}
      - {X: [[1, 7], [4, 3], [1, 3], [4, 3]], y: [0, 1, 0, 1], expect: [0, 2.5]}
      - {X: [[1, 8, 2], [1, 8, 7], [3, 5, 2], [3, 8, 7], [3, 5, 2]], y: [0, 1, 0, 2, 0], expect: [2, 4.5]}
      - {X: [[3, 5, 8, 1], [3, 5, 8, 4]], y: [1, 0], expect: [3, 2.5]}  # more features than rows
    generate: {with: several_features, count: 1}
  - name: little or nothing to split on
    points: 3
    cases:
      - {X: [[2, 5], [2, 5]], y: [0, 1], expect: null}
      - {X: [[0, 0], [0, 1], [1, 0], [1, 1]], y: [0, 1, 1, 0]}  # every gain is 0
      - X: [[1], [2], [1], [2], [1], [2], [1], [2], [1]]  # a gain of 0.007 is still a gain
        y: [0, 0, 1, 1, 0, 0, 1, 1, 0]
        expect: [0, 1.5]
    generate: {with: one_constant_feature, count: 1}
