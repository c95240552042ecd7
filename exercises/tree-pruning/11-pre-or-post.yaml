id: pre-or-post
title: Before or after growing?
kind: written
prompt: |
  *Pre-pruning* stops a tree before it is fully grown. *Post-pruning* grows it first and simplifies it afterwards.
  For each method answer `pre` or `post`, or `either` if it can be done both ways.

  - `depth`: a limit on the depth.
  - `leaves`: a limit on the number of leaves.
  - `mdl`: minimum description length, which weighs a tree's size against how well it fits.
  - `error`: error-based pruning, which does without a split that does not lower the error enough.

  Ask of each: can it decide with only the tree so far, or does it need a finished tree to judge?
parts:
  depth:
    type: choice
    points: 1
    options: &options [pre, post, either]
    synonyms: &synonyms
      pre: [pre-pruning, prepruning, before]
      post: [post-pruning, postpruning, after]
      either: [both, pre or post, pre and post, before or after]
    answer: pre
  leaves: {type: choice, points: 1, options: *options, synonyms: *synonyms, answer: pre}
  mdl: {type: choice, points: 1, options: *options, synonyms: *synonyms, answer: post}
  error: {type: choice, points: 1, options: *options, synonyms: *synonyms, answer: [either, pre, post]}
