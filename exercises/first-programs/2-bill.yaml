id: bill
title: Sharing a bill
kind: program
file: bill.py
prompt: |
  Ask for the cost of a meal, then the tip as a whole percentage, then the number of people. Print what each one pays,
  with two decimals.

  ```
  $ python bill.py
  Cost: 50.00
  Tip in percent: 10
  People: 4
  Each pays 13.75
  ```
ignore: [case, spacing]
near_miss: 0.5
groups:
  - name: shares
    points: 2
    cases:
      - {stdin: ["50.00", "10", "4"], expect: Each pays 13.75}
      - {stdin: ["25", "0", "2"], expect: Each pays 12.50}
      - {stdin: ["10", "0", "3"], expect: Each pays 3.33}
    generate: {with: meal, count: 4}
