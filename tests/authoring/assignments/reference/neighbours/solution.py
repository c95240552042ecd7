import csv
from collections import Counter


def by_distance(point):
    with open("fruit.csv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    x, y = point
    return sorted(((float(r["width"]) - x) ** 2 + (float(r["height"]) - y) ** 2, r["kind"]) for r in rows)


def classify(point, k):
    return Counter(kind for _, kind in by_distance(point)[:k]).most_common(1)[0][0]
