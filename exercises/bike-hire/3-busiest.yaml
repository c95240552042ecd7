id: busiest
title: The busiest days
kind: function
prompt: |
  Make `busiest` from `hires`: a Series with the number of hires on each of the three busiest days, labelled by date,
  the busiest first.
call: busiest
groups:
  - {name: the three days, points: 2, cases: [{}]}
