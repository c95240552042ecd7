# Type each answer after its colon and a space.

surprise:
  # In bits, to four decimal places.
  certain:
  coin:
  starts:
  fails:

trace:
  # Red or Blue.
  first:
  second:
  third:
  # A fraction, a number to three decimal places, or a percentage to one.
  training:
  test-pruned:
  test-full:

pre-or-post:
  # pre, post or either.
  depth:
  leaves:
  mdl:
  error:
