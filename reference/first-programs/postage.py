grams = int(input("Grams: "))
if grams <= 100:
    print("letter")
elif grams <= 750:
    print("large letter")
elif grams <= 2000:
    print("parcel")
else:
    print("too heavy")
