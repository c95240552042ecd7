"""An exercise grader that tells each student what went wrong."""
