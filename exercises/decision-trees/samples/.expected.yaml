# Constructed samples, each named for what it shows.
perfect: {score: 96, pending: 4}
untidy-but-right: {score: 96, pending: 4}
untouched-starter: {score: 0, pending: 0}
natural-log: {score: 81.5, pending: 4, mistakes: [natural-log]}
unweighted-gain: {score: 86.9, pending: 4, mistakes: [unweighted-children]}
data-value-threshold: {score: 88.8, pending: 4, mistakes: [data-value-threshold]}
notebook-first-feature: {score: 86.1, pending: 4, mistakes: [first-feature-only]}
stump: {score: 80, pending: 4, mistakes: [stump]}
missed-edge-cases: {score: 90, pending: 4, mistakes: [zero-probability, no-split-crash]}
unforeseen-bug: {score: 91, pending: 4}
syntax-error: {score: 76, pending: 4}
half-finished: {score: 37.5, pending: 0}
