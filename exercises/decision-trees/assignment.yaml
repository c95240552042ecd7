id: decision-trees
title: Entropy, information gain and decision trees
reference: ../../reference/decision-trees/solution.py
support: ../../reference/decision-trees/support.py
packages: [numpy]
seed: 480213
share_written_answers: true
introduction: |
  A decision tree classifies an example by asking about one feature at a time. Each answer leads to the
  next question, until a leaf gives the label. This tree has two levels of questions:

  ![A two-level tree for a robot. If the battery is at 20% or less, it asks whether the dock is within 5 m: if so it docks, otherwise it calls for help. With more battery it asks whether an obstacle is within 1 m: if so it turns, otherwise it drives on.](figures/two-level-tree.svg)

  Trees are used because each prediction can be traced to a few plain questions, because the boundary
  between classes need not be linear, and because an agent's policy written as a tree, like this robot's,
  can be inspected before it is trusted.

  To learn a tree from data, choose at each node the question that leaves the labels least mixed. *Entropy*
  measures how mixed they are, and *information gain* how much a question helps. You will work out both
  by hand, then program them, then build a tree. The running example has one feature, $x = 1, 2, \dots, 6$,
  with labels `0 0 0 1 1 1`.

  Write code in `solution.py`, with numpy and the standard library. Write the other answers in `answers.yaml`.

mistakes:
  - id: natural-log
    title: You used the natural logarithm
    change:
      - {in: entropy, from: math.log2, to: math.log}
      - {in: entropy_bits, from: np.log2(shares), to: np.log(shares)}
    credit: 0.5
    hint: |
      Your values are 0.693 times the right ones, and 0.693 is ln 2: they are in nats, not bits. A fair coin
      should come out as exactly 1 bit. Which base makes that so, and which base does your logarithm have?
      In Python, a plain `log` is the natural one.
  - id: log10
    title: You used the base-10 logarithm
    change:
      - {in: entropy, from: math.log2, to: math.log10}
      - {in: entropy_bits, from: np.log2(shares), to: np.log10(shares)}
    credit: 0.5
    hint: |
      Your values are 0.301 times the right ones, and 0.301 is log₁₀ 2. A calculator's `log` key has
      base 10, but bits count yes-or-no questions, so they need base 2. To change to base b, divide
      log p by log b.
  - id: missing-minus
    title: A minus sign is missing
    change:
      - {in: entropy, from: "-p", to: p}
      - {in: entropy_bits, from: "-np.sum", to: np.sum}
    credit: 0.5
    hint: |
      Neither entropy nor gain is ever negative. A share is at most 1, so its logarithm is 0 or less, and so is
      a sum of terms p log₂ p. Compare your signs with the formula's.
  - id: zero-probability
    title: You took the logarithm of 0
    instead:
      entropy: [nan_for_absent, raises_for_absent, nan_for_absent_of_two, raises_for_absent_of_two,
                nan_for_absent_of_three, nan_for_absent_if_mixed]
    credit: 0.8
    hint: |
      A class that does not occur has p = 0. By convention it adds nothing, 0 log₂ 0 = 0, but Python does not
      know that: it gives `nan` or raises an error. Print your shares for `[1, 1]`. Which of them belong in the sum?
  - id: empty-set
    title: Your entropy fails when there are no labels
    change:
      - {in: entropy, from: return, to: "1 / len(y)\nreturn"}
      - {in: entropy, from: return, to: "if len(y) == 0: return math.nan\nreturn"}
      - {in: entropy, from: return, to: "if len(y) == 0: return None\nreturn"}
    credit: 0.9
    hint: |
      One side of a split can be empty, and an empty set has entropy 0. Follow your code with no labels:
      does it divide by their number, take their maximum, or end without a value?
  - id: two-classes-only
    title: You counted only two classes
    change:
      - {in: entropy, from: Counter(y).values(), to: Counter(label for label in y if label < 2).values()}
      - {in: entropy, from: Counter(y).values(), to: Counter(label == 1 for label in y).values()}
      - {in: entropy, from: Counter(y).values(), to: Counter(label == 0 for label in y).values()}
    instead:
      entropy: [counts_two_alone, counts_two_if_both, counts_first_two, counts_ones, counts_zeros,
                takes_mean, takes_mean_with_nan, takes_mean_or_raises, takes_mean_up_to_one]
    credit: 0.6
    hint: |
      Your formula holds only while the labels are 0 and 1. The sum needs a term for every class that occurs:
      `[0, 1, 2]` has three, and more than 1 bit. Let the labels tell you which classes there are.
  - id: one-term-only
    title: Only one class reaches your sum
    change:
      - {in: entropy, from: in shares, to: "in shares[:1]"}
      - {in: entropy, from: in shares, to: "in shares[-1:]"}
      - {in: entropy, from: Counter(y).values(), to: "list(Counter(sorted(y)).values())[-1:]"}
      - {in: entropy, from: Counter(y).values(), to: "list(Counter(sorted(y)).values())[:1]"}
    instead:
      entropy: [lowest_class, class_zero, first_class_seen, first_class_in_set, last_class_in_set]
    credit: 0.4
    hint: |
      Your value is −p log₂ p for a single class, but entropy adds up one such term for each class. If you
      have a loop, does each pass add to the total or replace it? Does the loop finish before you return?
  - id: gini-for-entropy
    title: You used Gini impurity in place of entropy
    change:
      - {in: entropy, from: "-p * math.log2(p)", to: p * (1 - p)}
      - {in: entropy, from: "sum(-p * math.log2(p)", to: "1 - sum(p * p"}
    credit: 0.2
    hint: |
      1 − Σ p² is Gini impurity. It also measures how mixed labels are, but it gives other values and
      sometimes prefers another split. Entropy is built on logarithms: an even mix of two classes has entropy 1,
      where Gini gives 0.5.
  - id: unweighted-children
    title: You did not weight the two sides by size
    change:
      - in: information_gain
        from: (len(left) * entropy(left) + len(right) * entropy(right)) / len(parent)
        to: (entropy(left) + entropy(right)) / 2
      - in: information_gain
        from: (len(left) * entropy(left) + len(right) * entropy(right)) / len(parent)
        to: entropy(left) + entropy(right)
    instead: {information_gain: averaged_guarded}
    credit: 0.3
    hint: |
      You added or averaged the entropies of the two sides as if they mattered equally. The entropy that remains is
      what a random example meets after the split. How likely is that example to land on each side?
  - id: swapped-weights
    title: Each side has the other side's weight
    change:
      - in: information_gain
        from: entropy(left) + len(right) * entropy(right)
        to: entropy(right) + len(right) * entropy(left)
    instead: {information_gain: swapped_guarded}
    credit: 0.5
    hint: |
      The larger side should count for more, and in your gain it counts for less. Check which size multiplies
      which entropy. Sides of equal size hide this, so try an uneven split.
  - id: parent-assumed-one
    title: You took the parent's entropy to be 1
    change: {in: information_gain, from: entropy(parent), to: "1"}
    instead: {information_gain: from_one_guarded}
    credit: 0.4
    hint: |
      The parent has entropy 1 in the running example only because its two classes are evenly mixed. Gain is
      measured from whatever entropy the parent really has. What is it for `[0, 0, 0, 1, 1]`?
  - id: children-only
    title: You gave the entropy that remains, not the gain
    change: {in: information_gain, from: entropy(parent) - remaining, to: remaining}
    instead: {information_gain: children_guarded}
    credit: 0.4
    hint: |
      The weighted entropy of the two sides is the uncertainty left after the split, so a perfect split makes it 0.
      Gain is how much uncertainty the split took away. What was there before it?
  - id: data-value-threshold
    title: Your threshold is a data value, not a midpoint
    change:
      - {in: best_split, from: (low + high) / 2, to: low}
      - {in: best_split, from: (low + high) / 2, to: "math.nextafter(high, low)"}  # as `high` with `<`
    instead:
      best_split: [any_value, any_upper_value_last]
    credit: 0.6
    hint: |
      Your split divides the training rows well, but it sits right on one of them. With classes that end at 3 and
      begin at 4, where should a new point at 3.1 go, and one at 3.9? Put each candidate halfway across its gap.
  - id: unsorted-midpoints
    title: You took midpoints without sorting the values
    change:
      - {in: best_split, from: sorted(set(column)), to: column}
      - {in: best_split, from: sorted(set(column)), to: set(column)}
      - {in: best_split, from: sorted(set(column)), to: dict.fromkeys(column)}
    instead:
      best_split: [neighbours, neighbours_last, unequal_neighbours, in_order_seen, in_order_of_set,
                   by_first_position, by_last_position]
    credit: 0.5
    hint: |
      Rows come in any order, so values that are next to each other in the data need not be next to each other on
      the number line. For the column `[5, 1, 2]` the candidates are 1.5 and 3.5. Which does your code try?
  - id: first-feature-only
    title: You searched only the first feature
    change: {in: best_split, from: "zip(*X, strict=True)", to: "[[row[0] for row in X]]"}
    credit: 0.45
    hint: |
      Your split is the best one in column 0, but another column can hold a better one. Does your search visit every
      column, and does it return only after the last?
  - id: lowest-gain
    title: You chose the split with the lowest gain
    change:
      - {in: best_split, from: "max(candidates", to: "min(candidates"}
      - {in: best_split, from: "max(candidates", to: "min(candidates[::-1]"}
    credit: 0.3
    hint: |
      Your search finds the least useful split. Low entropy is good, but gain is the entropy that a split *removes*.
      Check the direction of your comparison, and the value that it starts from.
  - id: stump
    title: Your tree stops after one split
    change: {in: fit_tree, from: depth=2, to: depth=1}
    instead: {fit_tree: stump_other_tie}
    credit: 0.3
    hint: |
      After the root, each of its two sides gets a split of its own, chosen from that side's rows. One threshold cannot
      separate `0 0 1 1 1 0`, but two can. If you count depth, check where the count starts and where it stops.
  - id: too-deep
    title: Your tree grows past depth 2
    change:
      - {in: fit_tree, from: depth=2, to: depth=3}
      - {in: fit_tree, from: depth=2, to: depth=math.inf}
    credit: 0.5
    hint: |
      At most two questions lie between the root and any leaf. After the second, a node becomes a leaf even if its
      labels are still mixed. Does your code count depth, and does it stop in time?
  - id: no-split-crash
    title: Your code fails where no split exists
    change:
      - {in: best_split, from: ", default=None", to: ""}
      - {in: best_split, from: default=None, to: "default=(0, 0)"}
    instead:
      best_split: split_or_raises
      fit_tree: [splits_mixed_nodes, splits_two_rows_or_more]
    credit: 0.8
    hint: |
      Rows can be equal in every feature and still have different labels. No threshold separates them, so the search
      has no candidate at all. What should `best_split` return then, and what must that node of the tree become?
