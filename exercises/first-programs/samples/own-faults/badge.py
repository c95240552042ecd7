words = input("Name: ").title().split()
print(" ".join(words), "(", "".join(word[0] for word in words), ")")
