id: stations
title: By station
kind: function
prompt: |
  Make `by_station` from `trips`: a DataFrame with a row for each station, labelled by its name, in any order.
  The column `count` is the number of trips, and `minutes` is their median length.
call: by_station
uses: [trips]
any_order: true
groups:
  - {name: the table, points: 3, cases: [{}]}
