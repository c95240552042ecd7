def a_parabola(rng):
    gradient = f"lambda x: 2 * (x - {rng.integers(1, 9)})"
    return {
        "gradient": gradient,
        "x": int(rng.integers(10, 20)),
        "rate": 0.1,
        "steps": int(rng.integers(1, 9)),
    }


def ascend(gradient, x, rate, steps):
    for _ in range(steps):
        x += rate * gradient(x)
    return x
