id: trips
title: Complete trips
kind: function
prompt: |
  Some hires have no `minutes`, as the bike was not docked. Make `trips`: the rows of `hires` that do have them,
  with a further column `speed`, in kilometres an hour.
call: trips
any_order: true
groups:
  - {name: the table, points: 3, cases: [{}]}
