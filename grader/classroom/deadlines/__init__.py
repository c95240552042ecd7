"""When work was due, when it came, and what lateness costs."""
