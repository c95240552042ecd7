import numpy as np


def random_sample(rng):
    return {"x": rng.normal(170, 10, size=rng.integers(2, 9)).round(1)}


def population_variance(x):
    return np.var(x)
