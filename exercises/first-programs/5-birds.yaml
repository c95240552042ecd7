id: birds
title: Counting birds
kind: program
file: birds.py
prompt: |
  Read the name of one bird from each line, until the input ends (Ctrl-D; on Windows, Ctrl-Z and Enter). Then print
  each name in lower case with its count, in alphabetical order. `Crow` and `crow` are the same bird.

  ```
  $ python birds.py
  wren
  Crow
  wren
  crow: 1
  wren: 2
  ```
near_miss: 0.5
groups:
  - name: counts in order
    points: 2
    cases:
      - {stdin: [wren, crow, wren], expect: ["crow: 1", "wren: 2"]}
      - {stdin: []}
    generate: {with: sightings, count: 3}
  - name: capitals
    points: 1
    cases:
      - {stdin: [Crow, crow], expect: "crow: 2"}
    generate: {with: mixed_sightings, count: 3}
