id: simplest-tree
title: The simplest tree that will do
kind: function
prompt: |
  The idea of *minimum description length* is to prefer, among models that explain the data well enough, the one that
  takes least to write down. For a tree, count its leaves: each is one rule.

  Write `simplest_tree(trees, X, y, min_accuracy)`. `trees` is a list of grown trees, in no order.

  - A tree is accurate enough if its accuracy on `X` and `y` is **at least** `min_accuracy`, a number from 0 to 1.
  - Return the **index** of the one with the fewest leaves among those. In a tie, any of them is right.
  - If none is accurate enough, return `None`.

  Call your `accuracy`.
call: simplest_tree(trees, X, y, min_accuracy)
inputs: {trees: plain, X: float array, y: array, min_accuracy: plain}
accept: every_simplest_tree
uses: [classify, accuracy]
figure: figures/simplest.jinja
figure_data: sizes_and_accuracies
near_miss: 0.5
groups:
  - name: some trees are accurate enough
    points: 4
    cases:
      - trees:
          - &three-leaves
            feature: 0
            threshold: 3.5
            left: {label: Red}
            right: {feature: 1, threshold: 5.5, left: {label: Blue}, right: {label: Red}}
          - &two-leaves {feature: 0, threshold: 3.5, left: {label: Red}, right: {label: Blue}}
          - &one-leaf {label: Blue}
        X: &X [[2, 2], [5, 3], [8, 1], [7, 8]]
        y: &y [Red, Blue, Blue, Red]
        min_accuracy: 0.7
        expect: 1
      - trees:  # all have depth 2
          - &four-leaves
            feature: 0
            threshold: 3.5
            left: {feature: 1, threshold: 7.5, left: {label: Red}, right: {label: Blue}}
            right: {feature: 1, threshold: 5.5, left: {label: Blue}, right: {label: Red}}
          - *three-leaves
          - *four-leaves
        X: *X
        y: *y
        min_accuracy: 0.9
        expect: 1
      - {trees: [*two-leaves, *one-leaf], X: *X, y: *y, min_accuracy: 0.4, expect: 1}
    generate: {with: some_accurate_enough, count: 5}
  - name: just accurate enough, or none
    points: 2
    cases:
      - {trees: [*two-leaves, *one-leaf], X: *X, y: *y, min_accuracy: 0.75, expect: 0}
      - {trees: [*two-leaves, *one-leaf], X: *X, y: *y, min_accuracy: 0.9, expect: null}
    generate: {with: just_enough_or_none, count: 5}
