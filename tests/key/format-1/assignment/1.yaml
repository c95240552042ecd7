id: scaled
title: Scaled
kind: function
prompt: Scale.
call: scaled(table, f)
inputs: {table: float array, f: function}
groups: [{name: all, points: 2, cases: [{table: [[1, 2], [3, 4]], f: "lambda x: 2 * x"}]}]
