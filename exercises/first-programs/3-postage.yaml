id: postage
title: Postage
kind: program
file: postage.py
prompt: |
  Ask for a weight in whole grams, and print how it is sent: `letter` up to 100 g, `large letter` up to 750 g,
  `parcel` up to 2000 g, and otherwise `too heavy`.
ignore: [case]
near_miss: 0.5
groups:
  - name: clear cases
    points: 1
    cases: [{stdin: ["20"]}, {stdin: ["400"]}, {stdin: ["1500"]}, {stdin: ["9000"]}]
    generate: {with: weight, count: 3}
  - name: at the limits
    points: 1
    cases: [{stdin: ["100"]}, {stdin: ["101"]}, {stdin: ["750"]}, {stdin: ["751"]}, {stdin: ["2000"]}, {stdin: ["2001"]}]
    generate: {with: weight, count: 1}
