id: classify
title: Which fruit?
kind: function
prompt: |
  Write `classify(point, k)`: the most common `kind` among the `k` rows of `fruit.csv` that are nearest to
  `(width, height)`, by Euclidean distance. `k` is odd, and rows that are equally near may come in any order.
call: classify(point, k)
inputs: {point: float array, k: plain}
accept: every_vote
groups:
  - name: points in the plane
    points: 6
    cases:
      - {point: [6, 8.1], k: 1, expect: apple}
      - {point: [6, 8.1], k: 3, expect: pear}
    generate: {with: a_point, count: 20}
