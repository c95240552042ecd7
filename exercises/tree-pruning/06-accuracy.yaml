id: accuracy
title: Accuracy
kind: function
prompt: |
  Write `accuracy(tree, X, y)`, which returns the share of the rows of `X` to which the tree gives the label in `y`:

  $$\text{accuracy} = \frac{\text{points labelled rightly}}{\text{all points}}$$

  Return a number from 0 to 1, not a percentage, to within 0.0001. Call your `classify`.
call: accuracy(tree, X, y)
inputs: {tree: plain, X: float array, y: array}
tolerance: 1.0e-4
uses: [classify]
figure: figures/accuracy.jinja
near_miss: 0.5
groups:
  - name: one split
    points: 2
    cases:
      - tree: &upright {feature: 0, threshold: 3.5, left: {label: Red}, right: {label: Blue}}
        X: [[1, 2], [2, 6], [5, 3], [7, 8]]
        y: [Red, Blue, Blue, Blue]
        expect: 0.75
      - {tree: *upright, X: [[1, 7], [6, 2]], y: [Red, Blue], expect: 1}
    generate: {with: stump_and_points, count: 4}
  - name: deeper trees
    points: 4
    cases:
      - tree:
          feature: 0
          threshold: 3.5
          left: {label: Blue}
          right: {feature: 1, threshold: 5.5, left: {label: Red}, right: {label: Blue}}
        X: [[1, 2], [8, 3], [5, 8], [7, 1], [9, 4]]
        y: [Blue, Red, Red, Red, Red]
        expect: 0.8
    generate: {with: deep_tree_and_points, count: 4}
