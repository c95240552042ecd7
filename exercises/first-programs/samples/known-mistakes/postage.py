weight = int(input("Weight: "))
if weight > 2000:
    print("too heavy")
elif weight > 750:
    print("parcel")
elif weight >= 100:
    print("large letter")
else:
    print("letter")
