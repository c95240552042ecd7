id: spread-by-hand
title: Spread by hand
kind: written
prompt: For 1, 2, 6 give the variance and the standard deviation to three places.
parts:
  variance:  {type: number, points: 2, value: "variance([1, 2, 6])", expect: 7.0, places: 3}
  deviation: {type: number, points: 1, value: "variance([1, 2, 6]) ** 0.5", follows: "variance ** 0.5"}
# other types: choice, names (k distinct names from a list), formula, text (marked by a person, with a rubric)
