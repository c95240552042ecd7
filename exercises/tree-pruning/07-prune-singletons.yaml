id: prune-singletons
title: Prune splits that rest on one point
kind: function
prompt: |
  A split that cuts off a single point may have learnt nothing but noise. Write `prune_singletons(tree, X, y)`, which
  returns the tree without such splits.

  - Send the training points down the tree. Each split divides only the points that reach it.
  - If **either side of a split gets one point or none**, the split becomes a leaf, and all that is below it goes.
    This holds at any height, the root included.
  - The new leaf has the most common label among the points that reached the split. In a tie, either is right.
  - Everything else stays as it is. You may change `tree` in place or build a new one.

  In the running example, `X <= 8.65` cuts off one Blue point, so it and the two splits below it become one leaf:

  ![The full tree of the running example, with 7 leaves, and the pruned tree, with 4.](figures/pruning.jinja "{**red_blue(6), 'expected': red_blue(3)['tree']}")

  This is not the tree that scikit-learn's `min_samples_leaf=2` gives: that takes the next best split and grows on.
call: prune_singletons(tree, X, y)
inputs: {tree: plain, X: float array, y: array}
tolerance: 1.0e-4
# The tree with its own keys only. One that was pruned in place need not be returned.
read: >-
  (lambda tidy: tidy(tidy, tree if result is None else result))(lambda tidy, node:
  {"label": node["label"]} if node.get("left") is None else
  {"feature": node["feature"], "threshold": node["threshold"],
  "left": tidy(tidy, node["left"]), "right": tidy(tidy, node["right"])})
accept: every_pruned_tree
figure: figures/pruning.jinja
near_miss: 0.5
groups:
  - name: a lone point beside a leaf
    points: 5
    cases:
      - tree: &one-split {feature: 0, threshold: 3.5, left: {label: Red}, right: {label: Blue}}
        X: [[2, 4], [5, 2], [7, 6]]
        y: [Red, Blue, Blue]
        expect: {label: Blue}
      - tree: *one-split
        X: [[6, 4], [1, 2], [3, 6]]
        y: [Blue, Red, Red]
        expect: {label: Red}
      - tree: *one-split
        X: [[1, 2], [2, 7], [5, 3], [8, 6]]
        y: [Red, Red, Blue, Blue]
        expect: *one-split
      - tree: &two-splits
          feature: 0
          threshold: 3.5
          left: {label: Red}
          right: {feature: 1, threshold: 5.5, left: {label: Blue}, right: {label: Red}}
        X: [[1, 3], [2, 8], [1, 7], [5, 2], [8, 4], [6, 8]]
        y: [Red, Red, Red, Blue, Blue, Red]
        expect: *one-split
      - tree: *one-split  # a point on the threshold goes left, so neither side has a lone point
        X: [[1, 2], [3.5, 7], [5, 3], [8, 6]]
        y: [Red, Red, Blue, Blue]
        expect: *one-split
    generate: {with: lone_point_at_the_bottom, count: 3}
  - name: a lone point beside a subtree
    points: 5
    cases:
      - tree: *two-splits
        X: [[2, 3], [5, 2], [8, 4], [6, 8], [9, 7]]
        y: [Red, Blue, Blue, Red, Red]
        expect: {label: Red}
      - tree:  # the running example
          feature: 1
          threshold: 13.75
          left:
            feature: 0
            threshold: 14.55
            left:
              feature: 1
              threshold: 8.45
              left: {label: Blue}
              right:
                feature: 0
                threshold: 8.65
                left:
                  feature: 0
                  threshold: 4.2
                  left: {feature: 1, threshold: 12.0, left: {label: Blue}, right: {label: Red}}
                  right: {label: Red}
                right: {label: Blue}
            right: {label: Red}
          right: {label: Blue}
        X: [[13.8, 2], [15.4, 11.5], [13.4, 4.9], [15.6, 10.8], [7.9, 10.6], [14.4, 16.4], [5.2, 12.2],
            [5.4, 2.2], [9.4, 12.8], [7.6, 10.2], [6.5, 18.4], [6.6, 18.7], [3.2, 11], [7.5, 3.1], [15.3, 4],
            [1.9, 13], [12, 6.7], [16.8, 14.5], [19.3, 7.8]]
        y: [Blue, Red, Blue, Red, Red, Blue, Red, Blue, Blue, Red, Blue, Blue, Blue, Blue, Red, Red, Blue, Blue, Red]
        expect:
          feature: 1
          threshold: 13.75
          left:
            feature: 0
            threshold: 14.55
            left: {feature: 1, threshold: 8.45, left: {label: Blue}, right: {label: Red}}
            right: {label: Red}
          right: {label: Blue}
    generate: {with: lone_point_higher_up, count: 3}
  - name: a side with no points
    points: 4
    cases:
      - {tree: *one-split, X: [[5, 2], [7, 6]], y: [Blue, Blue], expect: {label: Blue}}
      - tree: *two-splits
        X: [[1, 3], [2, 8], [1, 7], [5, 2], [8, 4]]
        y: [Red, Red, Red, Blue, Blue]
        expect: *one-split
    generate: {with: empty_side, count: 3}
