def unscaled(table, f):
    return table


def forms_or_crash(members):
    return 1 / len(members)
