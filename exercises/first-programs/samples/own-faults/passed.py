import csv
import os
import sys

path = sys.argv[1]
if not os.path.exists(path):
    sys.exit("Cannot read " + path)
out = open("passed.txt", "w")
for name, mark in list(csv.reader(open(path)))[1:]:
    if float(mark) >= 50:
        out.write(name)
