"""A whole class: from the course platform's download to its gradebook.

Each imports only those before it: locks, workbooks, sheets, dates, output, marks/, downloads/,
roster/, deadlines/, grades, history, attention, exports/, pages/, job, run.
"""
