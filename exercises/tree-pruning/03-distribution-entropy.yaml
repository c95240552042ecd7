id: distribution-entropy
title: Entropy as average information
kind: function
prompt: |
  Entropy is the information that you can expect before you see the outcome: each outcome's information, weighted by
  its probability.

  $$H = \sum_i p_i \, I(p_i)$$

  Write `entropy_of(probabilities)`, which returns it in bits, to within 0.0001. `probabilities` is a 1-D numpy array
  of any length that adds up to 1. **Some may be 0**: an outcome that never happens adds nothing.

  Call your `information`, but only where it is defined.
call: entropy_of(probabilities)
inputs: {probabilities: float array}
tolerance: 1.0e-4
uses: [information]
near_miss: 0.5
groups:
  - name: two outcomes
    points: 3
    cases:
      - {probabilities: [0.5, 0.5], expect: 1}
      - {probabilities: [0.75, 0.25], expect: 0.8113}
      - {probabilities: [0.99609375, 0.00390625], expect: 0.0369}
    generate: {with: two_outcomes, count: 3}
  - name: any number of outcomes
    points: 3
    cases:
      - {probabilities: [0.5, 0.25, 0.25], expect: 1.5}
      - {probabilities: [1.0], expect: 0}
    generate: {with: many_outcomes, count: 3}
  - name: outcomes that never happen
    points: 2
    cases:
      - {probabilities: [0.5, 0.0, 0.5], expect: 1}
    generate: {with: impossible_outcomes, count: 3}
