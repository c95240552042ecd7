id: depth-2-tree
title: A tree of depth 2
kind: function
prompt: |
  Write `fit_tree(X, y)`, which learns a tree, and `predict(tree, X)`, which returns a label for each row of `X`,
  as a list or an array. Store the tree however you like: only your `predict` looks inside it.

  - Take the best split at the root. Then take the best split of each side, from that side's rows alone.
    Then stop: the tree has at most four leaves.
  - A leaf predicts the most common label among its training rows. There may be more than two classes.
  - A node that has no split is a leaf, even the root. That happens when its rows are all equal, and their
    labels may still differ.
  - Tied splits and tied majorities may go either way. Where the best gain is 0, you may split or stop.
  - `predict` is tried on new points, which can lie between or beyond the training values. None lies exactly on a
    threshold, so `<` and `<=` are both right.

  Call your `best_split`, so that thresholds are midpoints. A helper that takes the remaining depth, and calls
  itself for each side, keeps this short.
call: predict(fit_tree(X, y), points)
inputs: {X: float array, y: int array, points: float array}
# A column of labels counts as a list of them.
read: result[:, 0] if isinstance(result, np.ndarray) and result.shape[1:] == (1,) else result
accept: right_predictions
uses: [entropy, information_gain, best_split]
figure: figures/regions.svg
figure_data: region_figure
near_miss: 0.5
groups:
  - name: one feature
    points: 6
    cases:
      - X: [[1], [2], [3], [4], [5], [6]]  # 0 0 0 0 1 1 or 0 0 1 1 1 1
        y: [0, 0, 1, 0, 1, 1]
        points: [[1], [2], [3], [4], [5], [6]]
      - X: [[1], [2], [3], [4], [5], [6]]
        y: [0, 0, 1, 1, 1, 0]
        points: [[0], [2.25], [2.75], [5.25], [5.75], [7]]
        expect: [0, 0, 1, 1, 0, 0]
      - X: [[-0.04], [-0.02], [0.02], [0.04], [0.06]]  # the thresholds are 0 and 0.05
        y: [1, 1, 0, 0, 1]
        points: [[-0.03], [-0.01], [0.01], [0.045], [0.055]]
        expect: [1, 1, 0, 0, 1]
    generate: {with: tree_on_a_line, count: 1}
  - name: two features
    points: 6
    cases:
      - X: [[1, 7], [3, 5], [1, 7], [3, 7], [1, 5], [3, 7]]
        y: [0, 0, 0, 1, 0, 1]
        points: [[1, 5], [1, 7], [3, 5], [3, 7]]
        expect: [0, 0, 0, 1]
      - X: [[0, 0], [0, 1], [1, 0], [1, 1]]  # the root gains 0
        y: [0, 1, 1, 0]
        points: [[0, 0], [0, 1], [1, 0], [1, 1]]
      - X: [[1, 5, 2], [1, 5, 6], [1, 5, 2], [1, 5, 6]]  # only the last of three features tells
        y: [0, 1, 0, 1]
        points: [[1, 5, 1], [1, 5, 3], [1, 5, 5], [1, 5, 7]]
        expect: [0, 0, 1, 1]
    generate: {with: tree_in_a_plane, count: 1}
  - name: more classes
    points: 4
    cases:
      - X: [[4], [1], [3], [2], [4], [1]]  # both sides of the root need a split
        y: [1, 0, 3, 2, 1, 0]
        points: [[1], [2], [3], [4]]
        expect: [0, 2, 3, 1]
      - X: [[1], [4], [1], [7], [1]]  # a node of two rows is split too
        y: [0, 1, 0, 2, 0]
        points: [[1], [4], [7]]
        expect: [0, 1, 2]
    generate: {with: tree_of_three_classes, count: 1}
  - name: equal rows with different labels
    points: 4
    cases:
      - {X: [[2], [2]], y: [0, 1], points: [[1], [3]]}
      - {X: [[2], [2], [2]], y: [0, 3, 3], points: [[1], [3]], expect: [3, 3]}  # a majority is no mean
    generate: {with: tree_with_equal_rows, count: 1}
