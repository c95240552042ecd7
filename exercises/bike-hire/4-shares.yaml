id: shares
title: Who rides where
kind: function
prompt: |
  Write `rider_shares(table)`, for a table like `trips`. It returns a DataFrame with a row for each station and a column
  for each kind of rider, holding that kind's share of the station's trips. Each row adds up to 1.
call: rider_shares(table)
any_order: true
inputs: {table: plain}
unchanged: [table]
near_miss: 0.5
groups:
  - {name: tables of trips, points: 4, generate: {with: some_trips, count: 2}}
