id: bike-hire
title: A fortnight of bike hires
reference: ../../reference/bike-hire/solution.ipynb
support: ../../reference/bike-hire/support.py
packages: [numpy, pandas, matplotlib]
files: [hires.csv]
seed: 281406
share_written_answers: true
introduction: |
  `hires.csv` is a constructed record of a town's hire bikes, with a row for each hire: its `date`, the `station` where it
  began, the kind of `rider`, and its length in `minutes` and `km`. The first cell reads it into `hires`.
  You will tidy it, summarise it and draw it. Any way of drawing will do, and colours and styles are yours to choose.

mistakes:
  - id: per-minute
    title: Your speeds are in kilometres a minute
    change: {in: trips, from: '(trips["minutes"] / 60)', to: 'trips["minutes"]'}
    credit: 0.5
    hint: A cyclist goes at about 15 kilometres an hour, and yours go at about 0.25. How many hours is 30 minutes?
  - id: kept-gaps
    title: You kept the hires that have no minutes
    change: {in: trips, from: '.dropna(subset=["minutes"])', to: '.loc[:]'}
    credit: 0.5
    hint: "`dropna` gives a new table and leaves the old one as it was, so keep what it returns."
  - id: mean-for-median
    title: You took the mean, not the median
    change: {in: by_station, from: '"median"', to: '"mean"'}
    credit: 0.5
    hint: A few long rides pull a mean up. The median is the length of the trip in the middle.
  - id: wrong-whole
    title: Your shares are of the wrong whole
    change:
      - {in: rider_shares, from: '"index"', to: '"columns"'}
      - {in: rider_shares, from: '"index"', to: '"all"'}
    credit: 0.5
    hint: Add up one row of your table. Each count should be divided by the trips of its own station.
  - id: average-bars
    title: Your bars show the average trip, not the total
    change: {in: totals, from: .sum(), to: .mean()}
    credit: 0.5
    hint: A station with many trips should have a tall bar. Add up the distances within each group.
  - id: swapped-axes
    title: You swapped the axes
    change: {in: plot_trips, from: 'rows["minutes"], rows["km"]', to: 'rows["km"], rows["minutes"]'}
    credit: 0.5
    hint: The first argument of `scatter` goes along the x axis, and the second up the y axis.
