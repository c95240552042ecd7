counts = {}
while True:
    try:
        bird = input().lower()
    except EOFError:
        break
    counts[bird] = counts.get(bird, 0) + 1
for bird in sorted(counts):
    print(f"{bird}: {counts[bird]}")
