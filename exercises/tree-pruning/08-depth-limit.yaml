id: depth-limit
title: Grow to a depth limit
kind: function
prompt: |
  Write `grow(X, y, max_depth)`, which returns a tree with at most `max_depth` splits on any path.
  With `max_depth = 0` it is one leaf.

  At each node, take the split with the highest information gain. For $N$ points that divide into $L$ and $R$, with
  $H$ the entropy of the labels' shares:

  $$\text{gain} = H(\text{node}) - \frac{|L|}{N} H(L) - \frac{|R|}{N} H(R)$$

  - Try every feature. Its thresholds are the **midpoints of consecutive distinct values** among that node's points.
  - A node is a leaf if it is at the depth limit, if its points all have one label, or if they all lie in the same place.
  - A leaf has the most common label of its points.
  - In a tie, between splits or between labels, either is right. Where the best gain is 0 you may split or stop.
    A split between two leaves with the same label is read as that one leaf.

  ![The running example grown with a depth limit of 3. The tree has 4 leaves.](figures/tree.jinja "red_blue(3)")

  Call your `entropy_of`. Keep the search for the best split in a function of its own: the next exercise needs it too.
call: grow(X, y, max_depth)
inputs: {X: float array, y: array, max_depth: plain}
tolerance: 1.0e-4
# The tree with its own keys only, and with a split between two equal leaves as that leaf.
read: >-
  (lambda tidy: tidy(tidy, result))(lambda tidy, node:
  {"label": node["label"]} if node.get("left") is None else
  (lambda left, right: left if "label" in left and left == right else
  {"feature": node["feature"], "threshold": node["threshold"], "left": left, "right": right})
  (tidy(tidy, node["left"]), tidy(tidy, node["right"])))
accept: every_depth_limited_tree
uses: [information, entropy_of]
figure: figures/growing.jinja
near_miss: 0.5
groups:
  - name: one split or none
    points: 3
    cases:
      - X: [[2, 7], [4, 1], [6, 5]]
        y: [Red, Blue, Red]
        max_depth: 1
        expect: {feature: 1, threshold: 3, left: {label: Blue}, right: {label: Red}}
      - {X: [[1, 2], [3, 4], [5, 1]], y: [Red, Blue, Blue], max_depth: 0, expect: {label: Blue}}
      - X: [[1, 4], [4, 4]]
        y: [Red, Blue]
        max_depth: 1
        expect: {feature: 0, threshold: 2.5, left: {label: Red}, right: {label: Blue}}
      - X: [[-1, 4], [-1, 4], [-1, 4], [-1, 4], [-1, 4], [1, 4], [1, 4], [1, 4], [1, 4], [1, 4], [1, 4]]
        y: [Blue, Blue, Blue, Red, Red, Red, Red, Red, Red, Blue, Blue]
        max_depth: 1  # a small gain, at 0, where the label does not change from row to row
        expect: {feature: 0, threshold: 0, left: {label: Blue}, right: {label: Red}}
    generate: {with: depth_one, count: 2}
  - name: the limit stops the tree
    points: 6
    cases:
      - X: [[13.8, 2], [15.4, 11.5], [13.4, 4.9], [15.6, 10.8], [7.9, 10.6], [14.4, 16.4], [5.2, 12.2],
            [5.4, 2.2], [9.4, 12.8], [7.6, 10.2], [6.5, 18.4], [6.6, 18.7], [3.2, 11], [7.5, 3.1], [15.3, 4],
            [1.9, 13], [12, 6.7], [16.8, 14.5], [19.3, 7.8]]
        y: [Blue, Red, Blue, Red, Red, Blue, Red, Blue, Blue, Red, Blue, Blue, Blue, Blue, Red, Red, Blue, Blue, Red]
        max_depth: 3
        expect:
          feature: 1
          threshold: 13.75
          left:
            feature: 0
            threshold: 14.55
            left: {feature: 1, threshold: 8.45, left: {label: Blue}, right: {label: Red}}
            right: {label: Red}
          right: {label: Blue}
      - X: [[1, 2], [1, 4], [3, 7], [5, 7], [7, 8], [5, 9], [1, 3], [2, 2], [8, 3], [8, 2], [3, 3]]
        y: [Red, Red, Blue, Blue, Red, Blue, Red, Red, Red, Red, Blue]
        max_depth: 1  # Gini impurity prefers another split
        expect: {feature: 0, threshold: 2.5, left: {label: Red}, right: {label: Blue}}
    generate: {with: depth_two, count: 2}
  - name: the points stop the tree
    points: 3
    cases:
      - {X: [[1, 1], [3, 2]], y: [Red, Red], max_depth: 2, expect: {label: Red}}
      - X: [[2, 2], [2, 2], [2, 2], [6, 2], [8, 2]]
        y: [Blue, Red, Red, Blue, Blue]
        max_depth: 3
        expect: {feature: 0, threshold: 4, left: {label: Red}, right: {label: Blue}}
    generate: {with: depth_to_spare, count: 2}
