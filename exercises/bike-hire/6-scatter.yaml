id: scatter
title: Time against distance
kind: function
prompt: |
  Write `plot_trips(table)`, for a table like `trips`. It draws a point for each trip, with `minutes` along the x axis and `km`
  up the y axis. Each kind of rider has a colour, and a legend names them as the table does.
call: plot_trips(table)
plot: [data, legend]
inputs: {table: plain}
unchanged: [table]
near_miss: 0.5
groups:
  - {name: tables of trips, points: 4, generate: {with: some_trips, count: 2}}
