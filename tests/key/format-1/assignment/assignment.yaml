id: released
title: Every form of value that a key of format 1 holds
reference: solution.py
packages: [numpy, pandas]
mistakes:
  - {id: no-scaling, title: You did not scale, hint: Multiply., instead: {scaled: unscaled}, credit: 0.5}
  - {id: no-empty, title: You forgot the empty set, hint: Try it., instead: {forms: forms_or_crash}, credit: 0.5}
support: support.py
