def variance(x):
    mean = sum(x) / len(x)
    return sum((value - mean) ** 2 for value in x) / (len(x) - 1)
