"""The repair search: finds up to three small edits of a student's own code that pass the practice cases.

It runs student code, so it belongs in a sandbox child: see `quests.py`, and `grader/mending/` for the
trusted side.

    program = Program([Module((Source("solution.py", text),), vars(module))], asked=["mean"])
    for proposal in search(program, len(cases), lambda i: module.mean(*inputs(i)) == answers[i]):
        ...  # the judge confirms it on all the cases
"""
