id: leaf-limit
title: Grow to a leaf limit
kind: function
prompt: |
  A depth limit treats all branches alike. A leaf limit spends its splits where they help most, as scikit-learn's
  `max_leaf_nodes` does. Write `grow_leaves(X, y, max_leaves)`, which returns a tree with at most `max_leaves` leaves.

  Start with one leaf that holds all the points. While there are fewer than `max_leaves`, find the best split of
  **every** leaf, and split the one leaf with the largest size-weighted gain:

  $$\text{points in the leaf} \times \text{gain of its best split}$$

  - Stop early if no leaf can be split: each has only one label, or points that all lie in the same place.
  - `max_leaves` is 1 or more.
  - Gain, thresholds and labels are as in `grow`. So are ties, now also between leaves, and gains of 0.

  ![The running example grown with a limit of 4 leaves.](figures/tree.jinja "red_blue(3)")

  Recursion alone cannot compare leaves in different branches. Keep a list of the leaves, each with its points.
call: grow_leaves(X, y, max_leaves)
inputs: {X: float array, y: array, max_leaves: plain}
tolerance: 1.0e-4
# The tree with its own keys only, and with a split between two equal leaves as that leaf.
read: >-
  (lambda tidy: tidy(tidy, result))(lambda tidy, node:
  {"label": node["label"]} if node.get("left") is None else
  (lambda left, right: left if "label" in left and left == right else
  {"feature": node["feature"], "threshold": node["threshold"], "left": left, "right": right})
  (tidy(tidy, node["left"]), tidy(tidy, node["right"])))
accept: every_leaf_limited_tree
# With `grow` here, a fault in the split search that the two share is charged once.
uses: [information, entropy_of, grow]
figure: figures/growing.jinja
near_miss: 0.5
groups:
  - name: a small leaf has the highest gain
    points: 4
    cases:
      - X: [[9, 3], [5, 2], [6, 3], [1, 9], [1, 4], [5, 6], [3, 8], [2, 9], [7, 1]]
        y: [Blue, Blue, Blue, Blue, Blue, Red, Red, Red, Red]
        max_leaves: 3
        expect:
          feature: 1
          threshold: 5
          left: {feature: 1, threshold: 1.5, left: {label: Red}, right: {label: Blue}}
          right: {label: Red}
    generate: {with: tempting_gain, count: 1}
  - name: the largest leaf may not be the best
    points: 3
    cases:
      - X: [[1, 4], [7, 1], [1, 7], [2, 6], [5, 4], [4, 5], [4, 1], [6, 2], [6, 8], [1, 9], [2, 8]]
        y: [Blue, Red, Blue, Red, Red, Blue, Blue, Red, Blue, Red, Blue]
        max_leaves: 3
        expect:
          feature: 0
          threshold: 4.5
          left: {label: Blue}
          right: {feature: 1, threshold: 6, left: {label: Red}, right: {label: Blue}}
      - X: [[13.8, 2], [15.4, 11.5], [13.4, 4.9], [15.6, 10.8], [7.9, 10.6], [14.4, 16.4], [5.2, 12.2],
            [5.4, 2.2], [9.4, 12.8], [7.6, 10.2], [6.5, 18.4], [6.6, 18.7], [3.2, 11], [7.5, 3.1], [15.3, 4],
            [1.9, 13], [12, 6.7], [16.8, 14.5], [19.3, 7.8]]
        y: [Blue, Red, Blue, Red, Red, Blue, Red, Blue, Blue, Red, Blue, Blue, Blue, Blue, Red, Red, Blue, Blue, Red]
        max_leaves: 4
        expect:
          feature: 1
          threshold: 13.75
          left:
            feature: 0
            threshold: 14.55
            left: {feature: 1, threshold: 8.45, left: {label: Blue}, right: {label: Red}}
            right: {label: Red}
          right: {label: Blue}
      - X: [[18, 14], [18, 1], [1, 12], [9, 2], [9, 2], [18, 3], [2, 17], [11, 19], [2, 3], [7, 3], [4, 18]]
        y: [Blue, Red, Red, Blue, Blue, Red, Red, Blue, Blue, Blue, Red]
        max_leaves: 3  # the larger leaf wins although more entropy is left in it
    generate: {with: tempting_size, count: 1}
  - name: few leaves, or leaves to spare
    points: 3
    cases:
      - {X: [[1, 2], [3, 4], [5, 1]], y: [Red, Blue, Blue], max_leaves: 1, expect: {label: Blue}}
      - X: [[2, 7], [4, 1], [6, 5]]
        y: [Red, Blue, Red]
        max_leaves: 4
        expect: {feature: 1, threshold: 3, left: {label: Blue}, right: {label: Red}}
      - X: [[2, 2], [2, 2], [2, 2], [6, 2], [8, 2]]
        y: [Blue, Red, Red, Blue, Blue]
        max_leaves: 4
        expect: {feature: 0, threshold: 4, left: {label: Red}, right: {label: Blue}}
      - X: [[-1, 4], [-1, 4], [-1, 4], [-1, 4], [-1, 4], [1, 4], [1, 4], [1, 4], [1, 4], [1, 4], [1, 4]]
        y: [Blue, Blue, Blue, Red, Red, Red, Red, Red, Red, Blue, Blue]
        max_leaves: 2  # a small gain, at 0, where the label does not change from row to row
        expect: {feature: 0, threshold: 0, left: {label: Blue}, right: {label: Red}}
    generate: {with: leaves_to_spare, count: 2}
