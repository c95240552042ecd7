import bisect

CLASSES = ["Letter", "Large letter", "Parcel", "Too heavy"]
print(CLASSES[bisect.bisect_left([100, 750, 2000], int(input("Weight? ")))])
