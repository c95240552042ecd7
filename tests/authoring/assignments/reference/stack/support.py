from solution import Stack


def some_steps(rng):
    lines = ["stack.push({})", "stack.push({})", "stack.pop()", "len(stack)"]
    return {"steps": [rng.choice(lines).format(rng.integers(100)) for _ in range(8)]}


class Queue(Stack):
    def pop(self):
        return self._items.pop(0)
