id: distance
title: Distance from each station
kind: function
prompt: |
  Under the heading *Distance from each station*, draw a chart with an upright bar for each station: the total `km` of its `trips`. Label both axes.
call: drawn("Distance from each station")
plot: [data, any labels]
uses: [trips]
groups:
  - {name: the chart, points: 4, cases: [{}]}
