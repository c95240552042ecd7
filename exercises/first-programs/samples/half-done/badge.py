print("What is your name?")
parts = [part.capitalize() for part in input().split()]
print(*parts, "(" + "".join(part[0] for part in parts) + ")")
