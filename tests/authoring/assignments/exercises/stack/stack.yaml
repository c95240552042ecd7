id: stack
title: A stack
kind: function
prompt: Write `Stack`, with `push(item)`, `pop()` and `len`. On an empty stack, `pop` raises `IndexError`.
call: Stack()
object: stack
raises: [IndexError]
groups:
  - name: pushes and pops
    points: 4
    cases:
      - steps: [stack.push(1), stack.push(2), stack.pop(), len(stack)]
        expect: [null, null, 2, 1]
      - steps: [stack.pop()]
        expect: [{raises: IndexError}]
    generate: {with: some_steps, count: 4}
