import random
import sys

if len(sys.argv) != 2:
    sys.exit("Usage: dice.py COUNT")
rolls = [random.randrange(1, 6) for _ in range(int(sys.argv[1]))]
for roll in rolls:
    print(roll)
print(f"Total: {sum(rolls)}")
