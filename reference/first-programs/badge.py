words = input("Full name: ").title().split()
initials = ""
for word in words:
    initials += word[0]
print(f"{' '.join(words)} ({initials})")
