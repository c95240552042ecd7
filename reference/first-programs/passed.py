import csv
import sys

try:
    with open(sys.argv[1], encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
except FileNotFoundError:
    sys.exit(f"Cannot read {sys.argv[1]}")
with open("passed.txt", "w", encoding="utf-8") as file:
    for row in rows:
        if int(row["mark"]) >= 50:
            print(row["name"], file=file)
