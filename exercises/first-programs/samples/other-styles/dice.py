import sys
from random import randint

if len(sys.argv) == 2:
    rolls = [randint(1, 6) for _ in range(int(sys.argv[1]))]
    print(*rolls, f"Total: {sum(rolls)}", sep="\n")
else:
    print("Usage: dice.py COUNT")
    exit(1)
