id: trace
title: Trace a tree by hand
kind: written
prompt: |
  This is the **pruned** tree of the running example, with the 19 training points:

  ![The pruned tree. If Y is above 13.75, Blue. Otherwise, if X is above 14.55, Red. Otherwise Blue if Y is at most 8.45, and Red if not. The points are those of red-blue.csv.](figures/tree.jinja "red_blue(3)")

  Start at the top, and go left whenever the answer is yes. Which label, Red or Blue, does it give to each test point?

  - `first`: (9.9, 2.5)
  - `second`: (15.1, 12.6)
  - `third`: (3.5, 10.2)

  A tree's *accuracy* is the share of points that it labels rightly. Give each accuracy as a fraction, to three
  decimal places, or as a percentage to one.

  - `training`: the pruned tree's accuracy on the 19 training points.
  - `test-pruned`: its accuracy on the three test points, which are truly Blue, Red and Red, in that order.
  - `test-full`: the accuracy on the same three points of the **full** tree below, which gets all 19 training points right.

  ![The full tree. It differs where the pruned tree's last answer is Red. There, if X is above 8.65, Blue. Otherwise, if X is above 4.2, Red. Otherwise Blue if Y is at most 12, and Red if not.](figures/tree.jinja "red_blue(6)")
parts:
  first: {type: choice, points: 1, options: [Red, Blue], synonyms: &initials {Red: [R], Blue: [B]}, answer: Blue}
  second: {type: choice, points: 1, options: [Red, Blue], synonyms: *initials, answer: Red}
  third: {type: choice, points: 1, options: [Red, Blue], synonyms: *initials, answer: Red}
  training: {type: number, points: 2, value: 17 / 19, expect: 0.895, places: 3, percent: true}
  test-pruned:
    type: number
    points: 2
    value: 3 / 3
    places: 3
    percent: true
    follows: ((first == 'Blue') + (second == 'Red') + (third == 'Red')) / 3
  test-full: {type: number, points: 2, value: 2 / 3, expect: 0.667, places: 3, percent: true}
