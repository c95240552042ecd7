import sys

counts = {}
for line in sys.stdin:
    counts[line.strip().lower()] = 1
for bird in sorted(counts):
    print(f"{bird}: {counts[bird]}")
