import random
import sys

if len(sys.argv) != 2:
    sys.exit("Usage: dice.py COUNT")
total = 0
for _ in range(int(sys.argv[1])):
    roll = random.randint(1, 6)
    print(roll)
    total += roll
print("Total:", total)
