name = input("Name: ").title()
letters = [word[0] for word in name.split(" ")]
print(name, "(" + "".join(letters) + ")")
