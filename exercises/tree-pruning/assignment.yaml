id: tree-pruning
title: Growing and pruning decision trees
reference: ../../reference/tree-pruning/solution.py
support: ../../reference/tree-pruning/support.py
packages: [numpy, scikit-learn]
files: [red-blue.csv, red-blue-credit.txt]
seed: 640917
share_written_answers: true
introduction: |
  A tree that is grown until it gets every training point right has also learnt the accidents of that sample.
  *Pruning* gives up a little training accuracy for a smaller tree that often does better on new points.
  You will measure information, use a tree, and then keep one small in four ways.

  The running example is `red-blue.csv`: 19 points of the plane, each Red or Blue. Six are from OpenStax,
  *Principles of Data Science*, section 6.4, and the rest are constructed to give that section's tree.
  Each leaf of a tree is a rectangle of the plane:

  ![The 19 points and their full tree, which has 7 leaves. Three of them hold one point each.](figures/tree.jinja "red_blue(6)")

  - A **tree** is a dict. A leaf is `{"label": "Red"}`. A split is
    `{"feature": 0, "threshold": 3.5, "left": ..., "right": ...}`, with a tree on each side.
    A point goes left if `point[feature] <= threshold`. Trees that you return may hold other keys too.
  - **Points** come as `X`, a 2-D numpy array of floats with a row for each point, and `y`, a numpy array of their
    labels, `"Red"` or `"Blue"`. There is at least one point. The pictures call feature 0 X and feature 1 Y.
  - **Depth** counts the splits on the longest path, as scikit-learn does: a lone leaf has depth 0, and the tree
    above has depth 6. Textbooks often count levels, which is one more.

  Write code in `solution.py`, with numpy and the standard library; scikit-learn is for the last exercise.
  Write the other answers in `answers.yaml`.

mistakes:
  - id: natural-log
    title: You used the natural logarithm
    change: {in: information, from: np.log2, to: np.log}
    credit: 0.5
    hint: |
      Your values are $\ln 2 = 0.693$ times the right ones: they are in nats, not bits. One toss of a fair coin
      should give exactly 1. Which base makes that so? In Python, a plain `log` is the natural one.
  - id: log10
    title: You used the base-10 logarithm
    change: {in: information, from: np.log2, to: np.log10}
    credit: 0.5
    hint: |
      Your values are $\log_{10} 2 = 0.301$ times the right ones. A calculator's `log` key has base 10, but bits
      count yes-or-no questions. You can change base with $\log_b p = \log p / \log b$.
  - id: missing-minus
    title: You dropped the minus sign
    change: {in: information, from: "-np", to: np}
    credit: 0.5
    hint: |
      Information is never negative. A probability is at most 1, so its logarithm is 0 or less.
      Compare your signs with the formula's.
  - id: weighted-information
    title: You multiplied the information by its probability
    change: {in: information, from: log2(p), to: log2(p) * p}
    credit: 0.3
    hint: |
      The information of one event grows as the event gets rarer, and yours falls towards 0. Weighting by
      probability belongs to the *average* over all outcomes, and is done there just once.
  - id: zero-probability
    title: You took the logarithm of 0
    change: {in: entropy_of, from: if p > 0, to: ""}
    instead: {entropy_of: zero_raises}
    credit: 0.75
    hint: |
      An outcome that never happens adds nothing to the average, but Python cannot work out $0 \log_2 0$: it gives
      `nan` or raises an error. Which outcomes of `[0.5, 0, 0.5]` belong in the sum?
  - id: unweighted-outcomes
    title: You did not weight the outcomes by their probabilities
    change: {in: entropy_of, from: p * information, to: information}
    instead: {entropy_of: [plain_mean, plain_mean_of_all]}
    credit: 0.25
    hint: |
      A failure once in 256 mornings carries 8 bits, yet most mornings tell you almost nothing. In your sum a rare
      outcome counts as much as a common one. How often do you really receive each amount of information?
  - id: one-term-only
    title: You kept only one term of the sum
    instead: {entropy_of: [first_term, last_term]}
    credit: 0.4
    hint: |
      Your value is the term of a single outcome. Does each pass of your loop add to the total, or replace it?
      Does the loop finish before you return?

  - id: strict-threshold
    title: You sent points on the threshold to the right
    change:
      - in: classify
        from: 'goes_left(tree, point[tree["feature"]])'
        to: 'point[tree["feature"]] < tree["threshold"]'
    credit: 0.75
    hint: |
      Only a point that lies exactly on a threshold gets the wrong label. Read the question in the flowchart's box:
      what is its answer when the two numbers are equal?
  - id: sides-swapped
    title: You swapped left and right
    change: {in: classify, from: if goes_left, to: if not goes_left}
    instead: {classify: at_least_goes_left}
    credit: 0.4
    hint: |
      At each split your points take the other branch. Follow one point through the flowchart by hand, then through
      your code. Which side is for the smaller values?
  - id: split-feature-ignored
    title: You compared feature 0 at every split
    change: {in: classify, from: 'tree["feature"]', to: "0"}
    credit: 0.3
    hint: |
      Some splits cut the plane with an upright line and some with a level one. Each split says which coordinate it
      asks about. Where does your code read that?
  - id: percentage
    title: You gave a percentage, not a share
    change: {in: accuracy, from: "/ len(y)", to: "/ len(y) * 100"}
    credit: 0.7
    hint: Your count is right, but your value is 100 times too large. Accuracy here runs from 0 to 1.
  - id: count-not-share
    title: You gave the number of right labels, not their share
    change: {in: accuracy, from: "/ len(y)", to: ""}
    credit: 0.5
    hint: |
      Three right out of four is good, and three out of a hundred is not. What must the count be set against
      so that it runs from 0 to 1?
  - id: error-rate
    title: You gave the share of wrong labels
    change: {in: accuracy, from: "==", to: "!="}
    credit: 0.5
    hint: A tree that is always right should score 1, and with your function it scores 0. Which points do you count?

  - id: empty-side-kept
    title: You kept splits that have an empty side
    change:
      - {in: prune_singletons, from: "min(left.sum(), (~left).sum()) <= 1", to: "1 in (left.sum(), (~left).sum())"}
    credit: 0.75
    hint: |
      A side that no point reaches has even less evidence behind it than a side with one point.
      Which sizes does your test catch?
  - id: wrong-side-size
    title: You drew the line at the wrong number of points
    change:
      - {in: prune_singletons, from: "<= 1", to: "< 1"}
      - {in: prune_singletons, from: "<= 1", to: "<= 2"}
    instead: {prune_singletons: [up_to_two_points, up_to_two_points_other_tie]}
    credit: 0.5
    hint: |
      A side with two points is large enough, and a side with one is not. Try your comparison by hand on sides of
      0, 1 and 2 points.
  - id: both-sides-not-checked
    title: You did not prune for a small side wherever it lies
    instead:
      prune_singletons:
        [left_side_only, left_side_only_other_tie, right_side_only, both_sides_small, both_sides_small_other_tie]
    credit: 0.4
    hint: |
      One small side is enough to remove a split, be it the left or the right. Does your test look at both?
      Does it ask for both to be small, or for either?
  - id: only-lowest-splits
    title: You pruned only splits between two leaves
    instead: {prune_singletons: [between_leaves, between_leaves_other_tie, between_new_leaves]}
    credit: 0.5
    hint: |
      A split can cut off one point and leave a whole subtree on its other side, as `X <= 8.65` does in the running
      example. It goes too, with all that lies below it. Only the sizes of the two sides decide.
  - id: points-not-passed-down
    title: You counted all the points at every split
    instead: {prune_singletons: all_points_go_down}
    credit: 0.3
    hint: |
      A split sees only the points that the splits above it have sent its way. Print how many rows each of your calls
      receives: do they get fewer as you go down?
  - id: only-root-pruned
    title: You pruned nothing below the root
    instead: {prune_singletons: children_dropped}
    credit: 0.25
    hint: |
      A split that stays may still have splits below it that must go. Do you visit both of its sides? If you do,
      what becomes of the trees that those calls return?
  - id: majority-of-all-points
    title: You labelled new leaves by the majority of all the points
    instead: {prune_singletons: all_points_vote}
    credit: 0.5
    hint: |
      You remove the right splits. But a leaf speaks for its own rectangle only, where the label that is rarer overall
      may be the common one. Which points should have a vote?
  - id: not-the-majority
    title: You gave leaves a label that is not their majority
    change:
      - {in: majority, from: ", key=counts.get", to: ""}
      - {in: majority, from: "max(counts, key=counts.get)", to: min(counts)}
      - {in: majority, from: "max(counts, key=counts.get)", to: "str(y[0])"}
    credit: 0.6
    hint: |
      Your splits are right, but a mixed leaf gets the label that comes first or last, not the one that occurs most.
      Try your code on Red, Blue, Blue and on Blue, Red, Red. Note that `max` of a dict compares its keys.

  - id: gini-for-entropy
    title: You chose splits by Gini impurity
    instead: {best_split: [first_by_gini, last_by_gini]}
    credit: 0.6
    hint: |
      Gini impurity and entropy often prefer the same split, but not always: on `red-blue.csv` they differ at the root.
      Information gain is the fall in *entropy*.
  - id: unweighted-children
    title: You did not weight the two sides by size
    instead:  # a wrong search meets ties that the right one does not, so these come with the usual tie-breaks
      best_split: [first_by_mean, first_by_mean, first_by_mean, last_by_mean, last_by_mean, gainful_by_sum]
      majority: [tie_to_first_seen, tie_to_blue, tie_to_red, tie_to_blue, tie_to_red, tie_to_blue]
    credit: 0.4
    hint: |
      Your splits like to cut off a few points, because a tiny pure side counts for as much as a large mixed one.
      The entropy left after a split is what a random point meets. How likely is it to land on each side?
  - id: lowest-gain
    title: You chose the split with the lowest gain
    instead:
      best_split: [lowest, lowest, lowest, lowest_or_stop, lowest_or_stop]
      majority: [tie_to_first_seen, tie_to_blue, tie_to_red, tie_to_first_seen, tie_to_blue]
    credit: 0.3
    hint: |
      Low entropy is good, but gain is the entropy that a split *removes*. Print the gain of a split that separates
      the labels perfectly. Is it positive? Would your comparison keep it?
  - id: first-feature-only
    title: You searched only the first feature
    instead:
      best_split: [first_on_feature_0, first_on_feature_0, first_on_feature_0, last_on_feature_0, last_on_feature_0]
      majority: [tie_to_first_seen, tie_to_blue, tie_to_red, tie_to_blue, tie_to_red]
    credit: 0.4
    hint: |
      All your boundaries are upright lines, and sometimes a level one is better. Does your search visit every
      column, and does it return only after the last?
  - id: data-value-threshold
    title: You put thresholds on data values, not between them
    change: {in: best_split, from: (low + high) / 2, to: low}
    credit: 0.6
    hint: |
      Your splits divide the training points well, but each boundary touches one of them. If Red ends at 3 and Blue
      begins at 7, where should a new point at 3.1 go? Put each candidate half-way across its gap.
  - id: unsorted-midpoints
    title: You took midpoints without sorting the values
    instead:
      best_split: [unsorted, unsorted, unsorted_last, unsorted_highest, in_order_of_set, highest_of_set]
      majority: [tie_to_first_seen, tie_to_blue, tie_to_first_seen, tie_to_red, tie_to_first_seen, tie_to_red]
    credit: 0.5
    hint: |
      Points come in any order, so values that are next to each other in the data need not be next to each other on
      the number line. For the column `[5, 1, 2]` the candidates are 1.5 and 3.5. Which does your code try?
  - id: no-split-crash
    title: You tried to split points that cannot be told apart
    instead: {best_split: fails_on_equal_rows}
    credit: 0.8
    hint: |
      Points can lie in the same place and still have different labels. No threshold separates them, so your search
      finds no candidate. What must such a node become?
  - id: depth-counts-levels
    title: You stopped one split short of the depth limit
    instead: {grow: [one_level_short, one_level_short_or_endless]}
    credit: 0.6
    hint: |
      Depth here counts splits, not levels of boxes: depth 0 is a lone leaf, and depth 1 is one split with two leaves.
      At what number does your count start, and where does it stop?
  - id: one-too-deep
    title: You grew one split past the depth limit
    change: {in: grow, from: max_depth > 0, to: max_depth >= 0}
    credit: 0.6
    hint: |
      Follow your code with `max_depth = 0`, which allows no split at all. Does it stop when it *reaches* the limit,
      or only after it has passed it?
  - id: depth-limit-ignored
    title: You grew the tree as if there were no limit
    instead: {grow: [no_limit, limit_never_lowered, limit_never_lowered_other_tie]}
    credit: 0.4
    hint: |
      Your tree goes on until its leaves are pure. Each split uses up one of the allowed steps. How does the call for a
      side learn that fewer are left?
  - id: gain-not-weighted
    title: You compared leaves by gain, without their size
    change: {in: grow_leaves, from: len(y) * gain, to: gain}
    credit: 0.6
    hint: |
      Gain is measured in bits *per point*. Splitting a leaf of 2 points may gain a whole bit and a leaf of 20 only half a
      bit, yet the second removes five times as much uncertainty from the tree.
  - id: leaf-not-by-gain
    title: You chose the next leaf without looking at its gain
    instead: {grow_leaves: [breadth_first, depth_first, by_size, by_entropy, by_size_times_entropy]}
    credit: 0.4
    hint: |
      Each of your splits is the best for its leaf, but the leaves take turns by position, size or entropy. A large mixed
      leaf may have no good split. Before you choose, find out what each leaf's best split would achieve.
  - id: leaf-count-off-by-one
    title: You miscounted the leaves by one
    change:
      - {in: grow_leaves, from: max_leaves - 1, to: max_leaves}
      - {in: grow_leaves, from: max_leaves - 1, to: max_leaves - 2}
    credit: 0.6
    hint: |
      A tree starts as one leaf, and each split turns one leaf into two. How many splits give three leaves?
      How many does your loop make?
  - id: no-leaf-left-crash
    title: You kept going when no leaf could be split
    change: {in: grow_leaves, from: if splittable, to: if True}
    credit: 0.75
    hint: |
      `max_leaves` is a ceiling, and the data may not need that many. What does your loop do once every leaf is pure?

  - id: strictly-above
    title: You turned down a tree that just reaches the accuracy
    change: {in: simplest_tree, from: ">=", to: ">"}
    credit: 0.75
    hint: |
      `min_accuracy` is the lowest accuracy that will do. With your test, could any tree satisfy `min_accuracy = 1`?
  - id: index-for-none
    title: You gave an index when no tree is accurate enough
    change:
      - {in: simplest_tree, from: default=None, to: default=-1}
      - {in: simplest_tree, from: default=None, to: default=0}
    credit: 0.75
    hint: |
      In Python both 0 and -1 are real indexes, so the caller would go on to use a tree that is not good enough.
      What does your function return if its search never finds one?
  - id: tree-not-index
    title: You returned the tree, not its index
    instead: {simplest_tree: the_tree_itself}
    credit: 0.7
    hint: You find the right tree. The caller asks where it stands in the list, so keep track of that as you search.
  - id: depth-not-leaves
    title: You measured simplicity by depth
    instead: {simplest_tree: [first_shallowest, last_shallowest]}
    credit: 0.5
    hint: |
      Trees of the same depth can need different numbers of rules: depth 2 allows three leaves or four. How do the leaves
      of a split follow from those of its two sides?
  - id: size-ignored
    title: You chose a tree without comparing sizes
    change:
      - {in: simplest_tree, from: "count_leaves(trees[index])", to: index}
      - {in: simplest_tree, from: "count_leaves(trees[index])", to: "-index"}
      - {in: simplest_tree, from: "count_leaves(trees[index])", to: "-accuracy(trees[index], X, y)"}
    instead: {simplest_tree: most_accurate_of_all}
    credit: 0.3
    hint: |
      Accuracy only decides which trees may take part, and the list is in no order. Among all that are accurate enough,
      the smallest wins, even if another is more accurate or comes earlier.
  - id: accuracy-ignored
    title: You took the smallest tree, however inaccurate
    change: {in: simplest_tree, from: ">= min_accuracy", to: ">= 0"}
    credit: 0.3
    hint: |
      A lone leaf would always win that contest. Print each tree's accuracy beside `min_accuracy`: are both between
      0 and 1, and are the trees that fall short left out?

  - id: purity-not-impurity
    title: You gave the chance that two labels agree
    change: {in: gini, from: 1 - sum, to: sum}
    credit: 0.5
    hint: |
      $\sum p^2$ is the chance that two labels drawn at random are the *same*, so it is 1 for a pure set.
      Impurity is the chance that they differ.
  - id: two-classes-only
    title: You counted only two classes
    instead: {gini: [classes_0_and_1, class_0_against_the_rest, class_1_against_the_rest]}
    credit: 0.6
    hint: |
      Your formula holds only while the labels are 0 and 1, and `[0, 1, 2]` needs three terms. Let the labels tell you
      which classes there are.
  - id: entropy-for-gini
    title: You used entropy in place of Gini impurity
    change:
      - {in: gini, from: "1 - sum(share**2", to: "-sum(share * math.log2(share)"}
      - {in: fit_sklearn, from: '"gini"', to: '"entropy"'}
    credit: 0.25
    hint: |
      Both measure how mixed labels are, but they are different measures and can prefer different splits. For an even mix
      of two classes, entropy is 1 and Gini impurity is 0.5. This exercise asks for Gini.
  - id: model-not-limited
    title: You did not hold the model to depth 3
    change: {in: fit_sklearn, from: max_depth=3, to: max_depth=None}
    credit: 0.5
    hint: |
      Left to itself, scikit-learn grows a tree until every leaf is pure. See what your model's `get_depth()` gives, and look
      through the classifier's parameters for the one that limits it.
  - id: model-not-fitted
    title: You returned a model that has seen no data
    change: {in: fit_sklearn, from: ".fit(X, y)", to: ""}
    credit: 0.4
    hint: Creating a classifier only records its settings. It has no tree until you train it on the points and their labels.
