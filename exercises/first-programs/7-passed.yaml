id: passed
title: Who passed?
kind: program
file: passed.py
prompt: |
  `python passed.py marks.csv` reads a CSV file with the columns `name` and `mark`. It writes `passed.txt`, with the
  name of everyone who has at least 50, one on each line and in the same order. It prints nothing.

  If the file is not there, end with `sys.exit`, saying `Cannot read` and the file's name, and write nothing.
writes: [passed.txt]
near_miss: 0.5
groups:
  - name: writes the list
    points: 2
    cases:
      - {argv: [marks.csv], files: {marks.csv: "name,mark\nAda,49\nBo,50\nChidi,100\n"}}
    generate: {with: mark_sheet, count: 2}
  - name: awkward files
    points: 1
    cases:
      - {argv: [lost.csv], expect: Cannot read lost.csv, status: 1}
      - {argv: [class.csv], files: {class.csv: "name,mark\n\"Kofi, Jr.\",71\nLena,9\n"}}
      - {argv: [spring.csv], hidden: true}
