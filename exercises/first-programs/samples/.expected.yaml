# Constructed samples, and what each should get.
other-styles: {score: 18, mistakes: []}
known-mistakes:
  score: 11
  mistakes: [splits-at-each-space, round-drops-zeros, limit-left-out, hour-24, order-of-sighting, capitals-counted-apart,
    never-a-six, pass-mark-fails]
own-faults: {score: 7, mistakes: []}
half-done: {score: 4, mistakes: []}
