id: descent
title: Gradient descent
reference: ../../reference/descent/solution.py
support: ../../reference/descent/support.py
seed: 13
mistakes:
  - id: uphill
    instead: {descend: ascend}
    credit: 0.5
    hint: The gradient points *uphill*.
