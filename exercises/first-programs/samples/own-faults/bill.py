cost = input("Cost: ")
tip = int(input("Tip: "))
people = int(input("People: "))
print(f"Each pays {cost * (1 + tip / 100) / people:.2f}")
