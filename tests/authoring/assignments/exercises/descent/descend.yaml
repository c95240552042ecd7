id: descend
title: Walk downhill
kind: function
prompt: Write `descend(gradient, x, rate, steps)`, which applies $x \leftarrow x - \eta f'(x)$ `steps` times.
call: descend(gradient, x, rate, steps)
inputs: {gradient: function, x: plain, rate: plain, steps: plain}
relative_tolerance: 1e-6
groups:
  - name: smooth functions
    points: 8
    cases:
      - {gradient: 'lambda x: 2 * x', x: 4, rate: 0.25, steps: 2, expect: 1}
      - {gradient: math.sin, x: 1, rate: 0.1, steps: 5}
    generate: {with: a_parabola, count: 4}
