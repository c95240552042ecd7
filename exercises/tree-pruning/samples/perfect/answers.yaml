surprise:
  certain: 0
  coin: 1 bit
  starts: 0.0056
  fails: 8
trace:
  first: Blue
  second: Red
  third: red
  training: 17/19
  test-pruned: 100%
  test-full: 2/3
pre-or-post:
  depth: pre
  leaves: pre-pruning
  mdl: post
  error: either
