id: neighbours
title: Nearest neighbours
reference: ../../reference/neighbours/solution.py
support: ../../reference/neighbours/support.py
packages: [numpy]
files: [fruit.csv]
seed: 11
mistakes:
  - id: only-the-nearest
    instead: {classify: ignores_k}
    credit: 0.25
    hint: All $k$ neighbours get a vote.
