"""`forbid` and `require`: what the code of an exercise may not use, and must. Nothing is run."""
