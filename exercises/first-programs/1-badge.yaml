id: badge
title: Name badge
kind: program
file: badge.py
prompt: |
  Ask for a full name. Print it with one capital in each word and one space between words, then its initials in
  brackets. People type in a hurry, so expect stray spaces and capitals.

  ```
  $ python badge.py
  Full name:   ada  LOVELACE
  Ada Lovelace (AL)
  ```
near_miss: 0.5
groups:
  - name: a tidy name
    points: 1
    cases:
      - {stdin: [Grace Hopper], expect: Grace Hopper (GH)}
    generate: {with: tidy_name, count: 3}
  - name: stray spaces and capitals
    points: 1
    cases:
      - {stdin: ["  ada  LOVELACE"], expect: Ada Lovelace (AL)}
    generate: {with: hasty_name, count: 3}
