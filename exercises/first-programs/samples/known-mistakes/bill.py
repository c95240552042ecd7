cost = float(input("Cost: "))
tip = cost * int(input("Tip: ")) / 100
print("Each pays", round((cost + tip) / int(input("People: ")), 2))
