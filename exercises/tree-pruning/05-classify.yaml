id: classify
title: Classify a point
kind: function
prompt: |
  Write `classify(tree, point)`, which returns the label of the leaf that `point` reaches, such as `"Red"`.

  - `point` is a 1-D numpy array, with a number for each feature.
  - At a split, go left if `point[feature] <= threshold`, and right otherwise. So a point **on** the threshold goes left.
  - A leaf is a dict with a `"label"`. The whole tree may be a single leaf.

  ![A tree with two splits, and the path of the point (8, 7): no at the first split, no at the second, and so to Blue.](figures/classify.jinja "EXAMPLE_PATH")

  A loop will do, and so will recursion: but then remember to return what the inner call gives.
call: classify(tree, point)
inputs: {tree: plain, point: float array}
figure: figures/classify.jinja
near_miss: 0.5
groups:
  - name: one split or none
    points: 2
    cases:
      - {tree: {label: Red}, point: [1, 2], expect: Red}
      - tree: &upright {feature: 0, threshold: 3.5, left: {label: Red}, right: {label: Blue}}
        point: [2, 7]
        expect: Red
      - tree: {feature: 1, threshold: 3.5, left: {label: Red}, right: {label: Blue}}
        point: [2, 7]
        expect: Blue
      - tree: {feature: 0, threshold: 0, left: {label: Red}, right: {label: Blue}}
        point: [-2, 7]
        expect: Red
    generate: {with: stump_and_point, count: 8}
  - name: deeper trees
    points: 4
    cases:
      - tree: &two-splits
          feature: 0
          threshold: 3.5
          left: {label: Blue}
          right: {feature: 1, threshold: 5.5, left: {label: Red}, right: {label: Blue}}
        point: [8, 2]
        expect: Red
      - {tree: *two-splits, point: [8, 7], expect: Blue}
    generate: {with: deep_tree_and_point, count: 8}
  - name: points on a threshold
    points: 2
    cases:
      - {tree: *upright, point: [3.5, 2], expect: Red}
      - {tree: *two-splits, point: [3.5, 2], expect: Blue}
    generate: {with: point_on_a_threshold, count: 8}
