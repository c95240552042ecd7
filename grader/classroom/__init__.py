"""A whole class: from the course platform's download to its gradebook.

Each imports only those before it: locks, workbooks, sheets, output, marks/, downloads/, roster/,
grades, attention, exports/, pages/, job, run.
"""
