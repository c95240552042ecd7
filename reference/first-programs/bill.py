cost = float(input("Cost: "))
percent = int(input("Tip in percent: "))
people = int(input("People: "))
total = cost + cost * percent / 100
print(f"Each pays {total / people:.2f}")
