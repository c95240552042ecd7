"""Constructed answers: one that is unusual, the same in disguise, and one that anyone might write."""

from types import SimpleNamespace

import pytest

UNUSUAL = """\
def double(x):
    digits = [int(each) for each in str(abs(x))]
    carry = 0
    places = []
    while digits or carry > 0:
        if len(digits) >= 1:
            carry += twice(digits.pop())
        places.insert(0, str(carry % 10))
        carry = carry // 10
    if x < 0:
        return -int("".join(places))
    else:
        return int("".join(places))


def twice(digit):
    return sum([digit, digit])
"""
DISGUISED = '''\
def helper(d):
  """All my own work."""
  return sum([d,
              d])

def unused(): return 42

def double(number):
  out = []; c = 0
  spare = 17
  spare += 1
  ds = [int(ch) for ch in str(abs(number))]  # </pre><script>window.ran = 1</script>

  while ds or 0 < c:
    if False:
      print(c)
    if 1 <= len(ds):
      c = helper(ds.pop()) + c
    out.insert(0, str(c % 10))
    pass
    c //= 10
  if not 0 > number:
    return int("".join(out))
  else:
    return -int("".join(out))
'''
USUAL = "def double(x):\n    total = 0\n    for _ in range(2):\n        total += x\n    return total\n"


@pytest.fixture(scope="session")
def samples():
    return SimpleNamespace(unusual=UNUSUAL, disguised=DISGUISED, usual=USUAL)
