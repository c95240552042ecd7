id: midnight
title: Minutes to midnight
kind: program
file: midnight.py
prompt: |
  Ask for a time on the 24-hour clock, from `0:00` to `23:59`, and print the number of minutes until the day ends.
  If the answer is not such a time, print nothing and ask again.

  ```
  $ python midnight.py
  Time: noon
  Time: 25:10
  Time: 22:30
  90
  ```
near_miss: 0.5
groups:
  - name: a good time
    points: 1
    cases:
      - {stdin: ["22:30"], expect: "90"}
      - {stdin: ["0:00"], expect: "1440"}
      - {stdin: ["23:59"], expect: "1"}
    generate: {with: good_time, count: 3}
  - name: asks again
    points: 2
    cases:
      - {stdin: [noon, "12:00"]}
      - {stdin: ["24:00", "6:15"]}
      - {stdin: ["9:60", "9:59"]}
      - {stdin: ["-1:30", "1:-1", "1:30"]}
    generate: {with: bad_times_first, count: 3}
