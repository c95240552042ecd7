import sys
from collections import Counter

for name, count in sorted(Counter(sys.stdin.read().lower().split()).items()):
    print(name + ":", count)
