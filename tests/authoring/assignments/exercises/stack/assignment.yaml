id: stack
title: Stacks
reference: ../../reference/stack/solution.py
support: ../../reference/stack/support.py
seed: 12
mistakes:
  - id: first-in-first-out
    instead: {Stack: Queue}
    credit: 0.25
    hint: The item that was pushed *last* comes off first.
