# What each constructed sample must score. `grader verify` checks it.
perfect: {score: 100}
natural-log: {score: 96.5, mistakes: [natural-log]}
pruning-slips: {score: 86, mistakes: [only-lowest-splits, gain-not-weighted]}
off-by-one: {score: 91.7, mistakes: [strict-threshold, one-too-deep, strictly-above]}
half-done: {score: 34, mistakes: [zero-probability]}
