id: information
title: Information in an event
kind: function
prompt: |
  Write `information(p)`, which returns the bits of information in an event of probability `p`:

  $$I(p) = -\log_2 p$$

  `p` is one number, above 0 and at most 1. Your value must be within 0.0001 of the right one.
  To check it: each halving of `p` should add one bit.
call: information(p)
inputs: {p: plain}
tolerance: 1.0e-4
near_miss: 0.5
groups:
  - name: likely events
    points: 2
    cases:
      - {p: 0.5, expect: 1}
      - {p: 1.0, expect: 0}
      - {p: 0.99609375, expect: 0.0056}
    generate: {with: likely_event, count: 3}
  - name: rare events
    points: 3
    cases:
      - {p: 0.25, expect: 2}
      - {p: 0.00390625, expect: 8}
    generate: {with: rare_event, count: 3}
