# assignment.yaml; every other *.yaml beside it is one exercise, in name order
id: statistics
title: Summary statistics
reference: ../../reference/statistics/solution.py   # paths are relative to this file
support: ../../reference/statistics/support.py      # optional
packages: [numpy]        # distributions that student code may import, beside the standard library
files: [heights.csv]     # optional data: in handouts, and in the child's working folder
seed: 81723              # picks the hidden cases; in no public handout
share_written_answers: true   # default false: see Scoring
mistakes:                # declared once, tried on every exercise
  - id: divides-by-n
    instead: {variance: population_variance}   # reference function: stand-in from support (a list, for several forms)
    credit: 0.5                                # least share of the points that this mistake keeps; default 0
    hint: A sample's variance divides by $n - 1$.
