id: dice
title: Dice
kind: program
file: dice.py
prompt: |
  `python dice.py 3` throws three dice. Get each with one call of `random.randint`, and print it on a line of its own.
  Then print the total, as in `Total: 11`.

  Unless there is just one argument, end with `sys.exit("Usage: dice.py COUNT")`.
seeded: true
near_miss: 0.5
groups:
  - name: throws
    points: 2
    cases: [{argv: ["1"]}, {argv: ["3"], seed: 19}]
    generate: {with: throw, count: 3}
  - name: wrong use
    points: 1
    cases:
      - {argv: [], expect: "Usage: dice.py COUNT", status: 1}
      - {argv: ["2", "6"], status: 1}
      - {argv: ["2"]}
      - {argv: ["4", "4", "4"], hidden: true}
