id: surprise
title: How surprising is it?
kind: written
prompt: |
  The less likely an event, the more you learn when it happens. An event of probability $p$ carries

  $$I(p) = -\log_2 p$$

  bits of information. Give the information of each event, to four decimal places.

  | Part | Event | Probability |
  |---|---|---|
  | `certain` | A coin with two heads shows heads | 1 |
  | `coin` | A fair coin shows heads | 1/2 |
  | `starts` | A reliable car starts | 255/256 |
  | `fails` | The same car fails to start | 1/256 |

  Mind the base: a calculator's `log` and `ln` keys do not give bits.
parts:
  certain: {type: number, points: 2, value: information(1), expect: 0, places: 4, unit: bits}
  coin: {type: number, points: 2, value: information(1 / 2), expect: 1, places: 4, unit: bits}
  starts: {type: number, points: 2, value: information(255 / 256), expect: 0.0056, places: 4, unit: bits}
  fails: {type: number, points: 2, value: information(1 / 256), expect: 8, places: 4, unit: bits}
