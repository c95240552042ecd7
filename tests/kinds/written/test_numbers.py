import math
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.kinds.written.maths.numbers import read_number
from grader.kinds.written.maths.tidy import NotUnderstood

RIGHT = r"""
0.918
.9183
0,918
0.917
0.919
+0.918
0.9182958340544896
0.918 bits
0.918bits
0,918 Bit
0.918 bits/symbol
0.918.
0·918
0.918, roughly
log2(3) - 2/3, 0.918 or 91.8%
0.918 (base 2, rounded)
≈0.918
~0.918
~ 0.918
H = 0.918
H=0.918
H(S) ≈ 0.918 bits
H(4+, 2-) = 0.918
Entropy: 0.918
entropy is about 0.918
The entropy is 0.918 bits.
approx. 0.918
0.918 (3 d.p.)
0.918 (rounded to 3 places)
0.918 bits (using log base 2)
0.918 to 3 decimal places
0.918, because the classes are 4 to 2
0.918# bits
0.918...
0.918…
0.918 = H
9.18e-1
9.18 x 10^-1
9.18×10⁻¹
91.8%
"0.918"
“0.918”
`0.918`
**0.918**
(0.918)
[0.918]
$0.918$
$H \approx 0{,}918\,\text{bits}$
\boxed{0.918}
np.float64(0.9182958340544896)
０．９１８
-(4/6)*log2(4/6) - (2/6)*log2(2/6)
-(4/6)log2(4/6)-(2/6)log2(2/6) = 0.918
-4/6 log2 4/6 - 2/6 log2 2/6
-(2/3)*np.log2(2/3) - (1/3)*math.log(1/3, 2)
-(2/3 * ln(2/3) + 1/3 * ln(1/3)) / ln 2
−⅔·log₂(⅔) − ⅓·log₂(⅓)
-\frac{2}{3}\log_2\frac{2}{3} - \frac13\log_{2}\left(\frac{1}{3}\right)
H = -sum(p log2 p) = 0.390 + 0.528 = 0.918
0,390 + 0,528
log2(3) - 2/3
log2(3) - 2/3 = 0.92
0.9183 -> 0.918
round(0.91829, 3)
""".strip().split("\n")


@pytest.mark.parametrize("typed", RIGHT)
def test_a_right_number_passes_however_it_is_typed(part, typed):
    assert part("by-hand", "entropy", typed).status == "passed"


@pytest.mark.parametrize(
    "typed",
    [
        *("0.916", "0.920", "0.9", "0.91", "1", "918", "9.18", "0.918%", "0.918 = 0.5", "0.918 or 0.637"),
        *("0.5, 0.918", "0.5 0.918", "not 0.918", "less than 0.918", "0.918 squared", "minus 0.918", "nan"),
        *(
            "0.918 (or 0.637)",
            "inf",
            "1/0",
            "no idea",
            "0.918 + x",
            "[0.5, 0.918]",
            "0.918 million",
            "0.918 - 1",
        ),
    ],
)
def test_a_wrong_or_hedged_number_does_not_pass(part, typed):
    result = part("by-hand", "entropy", typed)
    assert result.status == "failed" or result.mistake == "missing-minus"


@pytest.mark.parametrize("typed", ["0.92", "0,92", "92%", "H = .92 bits"])
def test_one_place_too_few_is_told_so_and_keeps_half(part, typed):
    result = part("by-hand", "entropy", typed)
    assert (result.score, result.mistake) == (2, None)
    assert "3 decimal places" in result.message


@pytest.mark.parametrize(
    ("fields", "right", "wrong"),
    [
        (
            "value: 17/19, places: 3, percent: true",
            ["17/19", "0.895", "89.5%", "89,5 %", "89.5", "89.47 percent", "17 out of 19", "17/19 (89.5%)"],
            ["17", "16/19", "17/19 (50%)"],
        ),
        ("value: 17/19, places: 3", ["17/19 or 89.5%", r"89.5\%", "17 of 19"], ["89.5", "17:19"]),
        (
            "value: 1, places: 3, percent: true",
            ["1", "1.0", "1,000", "100%", "100", "3/3", "one"],
            ["1%", "3"],
        ),
        ("value: 0, places: 3", ["0", "-0.0", "zero", "0 bits", "0 (a pure set)", "1 - 1"], ["0.01", "None"]),
        ("value: 1500", ["1500", "1,500", "1 500", "1'500", "1_500", "1.5e3", "$1,500", "1.500,0"], ["1.5"]),
        ("value: 1.5", ["1,5", "1,500", "1½", "3/2", "1 1/2", "1.5 m/s^2"], ["15", "1500"]),
        ("value: 1234567.5", ["1,234,567.5", "1.234.567,5"], ["1,234,567"]),
        ("value: 7 ** 0.5", ["2.646", "√7", "sqrt(7)", "7**0.5", r"\sqrt{7}"], ["2.7"]),
        ("value: 0.00002", ["2e-5", "0.00002"], ["0", "0.00003"]),
        ("value: 8, places: 0", ["8", "8.0", "eight", "2^3", "-log2(1/256)"], ["7", "9"]),
        ("value: 6.022e+23, relative_tolerance: 0.001", ["6.02e23", "6.022*10^23"], ["6e23"]),
        ("value: 10, tolerance: 0.5", ["9.5", "10.4"], ["10.6"]),
        ("value: 12.5, places: 1, unit: '%'", ["12.5", "12.5%"], ["0.125"]),
        ("value: -2.5", ["-2.5", "−2.5", "- 2.5", "negative 2.5", "x = -5/2"], ["2.5"]),
    ],
)
def test_each_field_sets_what_is_accepted(with_parts, part, fields, right, wrong):
    key = with_parts(f"x: {{type: number, points: 1, {fields}}}")
    assert [typed for typed in right + wrong if part("q", "x", typed, key).status == "passed"] == right


@pytest.mark.parametrize(
    "typed",
    [
        "9**9**9",
        "9^9^9^9",
        "99999!",
        "(" * 400 + "1" + ")" * 400,
        "2^" * 400 + "2",
        "9" * 5000,
        "sqrt " * 150 + "2",
    ],
    ids=lambda typed: typed[:10],
)
def test_an_explosive_number_is_refused_at_once(part, typed):
    start = time.process_time()
    assert "could not be read" in part("by-hand", "entropy", typed).message
    assert time.process_time() - start < 0.2


def test_python_in_an_answer_is_never_run(part, tmp_path):
    typed = f"open({str(tmp_path / 'ran')!r}, 'w').close() or 0.918"
    assert part("by-hand", "entropy", typed).score == 0
    assert not (tmp_path / "ran").exists()


PIECES = [
    *"0123456789.,+-*/^()[]{}|%!= e_'²½√−٣",
    "log",
    "log2",
    "sum",
    r"\frac",
    " or ",
    "bits",
    "round",
    "ln",
]


@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_finite_numbers_or_is_unreadable(text):
    try:
        links = read_number(text)
    except NotUnderstood as error:
        assert str(error)
    else:
        assert links[-1]
        assert all(math.isfinite(number.value) for link in links for number in link)


@given(st.integers(-9999, 9999), st.integers(1, 999))
def test_equivalent_forms_of_a_fraction_agree(top, bottom):
    value = top / bottom
    decimal = f"{value:.8f}"
    forms = [f"{top}/{bottom}", rf"$\frac{{{top}}}{{{bottom}}}$", f"{top} ÷ {bottom}".replace("-", "−")]
    forms += [decimal, decimal.replace(".", ","), f"{value:,.8f}", f"{value:.10e}", f"{value * 100:.6f} %"]
    for form in [*forms, f"x = {top}/{bottom} ≈ {decimal} units"]:
        assert [number.value for number in read_number(form)[-1]] == [pytest.approx(value, abs=1e-6)], form
