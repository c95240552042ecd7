def descend(gradient, x, rate, steps):
    for _ in range(steps):
        x -= rate * gradient(x)
    return x
