id: variance
title: Sample variance
kind: function           # a debugging exercise is one whose starter holds the bug
prompt: Write `variance(x)`.         # Markdown with $math$
call: variance(x)        # any expression over the submission's names and the inputs
inputs: {x: float array} # plain (as written), array, int array, float array
tolerance: 1.0e-4        # absolute; optional
groups:
  - name: small samples
    points: 4
    cases:
      - {x: [1, 2, 3], expect: 1.0}          # expect is optional; the build fails if the reference disagrees
    generate: {with: random_sample, count: 8} # support's random_sample(rng: numpy Generator) -> {"x": ...}
# optional: accept (a support function, given the inputs by name, that lists every right answer)
#   read (an expression over `result` that evens out harmless shapes)    uses: [mean] (earlier exercises' functions)
#   credit: {divides-by-n: 0} (this exercise's own)    figure (an SVG template)    limits    void: true (full points for all)
