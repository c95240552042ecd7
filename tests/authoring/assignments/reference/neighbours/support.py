import solution


def a_point(rng):
    return {"point": rng.uniform([5, 6], [8, 9]).round(2), "k": int(rng.choice([1, 3, 5]))}


def every_vote(point, k):
    if k % 2 == 0:
        raise ValueError("k is odd")
    rows = solution.by_distance(point)
    return ["apple", "pear"] if rows[k][0] - rows[k - 1][0] < 1e-9 else [solution.classify(point, k)]


def ignores_k(point, k):
    return solution.by_distance(point)[0][1]
