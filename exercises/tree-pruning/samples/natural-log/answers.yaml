surprise:
  certain: 0
  coin: 0.6931
  starts: 0.0039
  fails: 5.5452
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
