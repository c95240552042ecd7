"""A whole class: from the course platform's download to its gradebook."""
