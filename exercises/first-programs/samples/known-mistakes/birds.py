seen = []
try:
    while True:
        seen.append(input("Bird: "))
except EOFError:
    print()
for bird in dict.fromkeys(seen):
    print(f"{bird}: {seen.count(bird)}")
