# What each constructed sample must score. `grader verify` checks it.
another-way: {score: 20}
known-slips: {score: 13, mistakes: [per-minute, mean-for-median, wrong-whole, average-bars]}
own-slips: {score: 7}
