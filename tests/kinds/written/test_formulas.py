import math
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.kinds.written.formula_answers import judge_formula
from grader.kinds.written.maths.formulas import read, sides


def lines(text):
    return text.strip().split("\n")


ENTROPY = lines(r"""
-sum(p*log2(p))
- sum(p * log2(p))
-\sum_c p_c \log_2 p_c
H(S) = −Σ pᵢ log₂ pᵢ
H = -∑ᵢ₌₁ⁿ pᵢ·log₂(pᵢ)
−Σpᵢlog₂pᵢ
-Σ p(x) log2 p(x)
-Σ_i P(x_i) log_2(P(x_i))
-Σi pi log2 pi
-Σ(p) log2(p)
$H(X) = -\sum_{i=1}^{n} p_i \log_{2}(p_i)$
$$-\sum\limits_{k=0}^{K-1} p_{k}\,\log_2\left(p_{k}\right)$$
\(H = -\sum_{x \in \mathcal{X}} p(x) \cdot \log_2 p(x)\)
"-\sum_c p_c \log_2 p_c"
"-\\sum_c p_c \\log_2 p_c"
'\sum_i p_i \log_2 \frac{1}{p_i}'
"\frac{-1}{\ln 2} \sum p \ln p"
-\sum_ip_i\log_2p_i
-\sum^{n}_{i=1} p_i \log_2 p_i
-\sum_{i=1}^C p_i \text{log}_2 p_i
-np.sum(p * np.log2(p))
return -np.sum(probs * np.log2(probs + 1e-12))
-(p * np.log2(p)).sum()
-np.dot(p, np.log2(p))
-p @ np.log2(p)
-sum(p * math.log(p, 2) for p in probs if p > 0)
-sum([x * log2(x) for x in p])
sum(-p[i] * log2(p[i]) for i in range(len(p)))
lambda p: -sum(p * log2(p))
-sum(p*log(p)/log(2))
-sum(p*ln(p))/ln(2)
-sum p log p / log 2
-1/ln2 * sum(p ln p)
sum(p*log2(1/p))
sum p log2 1/p
-sum(pi*log2(pi))
-sum(plog2p)
-SUM(P*LOG2(P))
-Sum[p_i * log_2(p_i)]
-sum(p lg p)
-sum(p * log base 2 (p))
-sum(p x log2(p))
-sum over i of p_i log2 p_i
-sum over classes of p*log2(p)
-sum from i=1 to n of p_i * log2(p_i)
-sum(i=1 to k) p_i log2 p_i
-sum_i=1^n p_i log2 p_i
-sum_i(p_i * log2(p_i))
-sum(p_i log2 p_i, i=1..n)
minus the sum of p times log2(p)
Entropy: H = -sum(p*log2(p)) = sum(p*log2(1/p))
-sum(p*log2(p)) = H
-sum(p*log2(p)), where p is the share of a class
-sum(p_i*log2(p_i)) where p_i = n_i/N
-sum(p*log2(p)) bits
-sum(p*log2(p)) over all classes
-sum(n_i/N * log2(n_i/N))
log2(N) - sum(n_i * log2(n_i)) / N
-Σ P(X=x) log2 P(X=x)
H(S) := -\sum_{y \in Y} p(y) \log_2 p(y)
-np.sum(p[p > 0] * np.log2(p[p > 0]), axis=0)
-sum(p*log(2, p))
-sum p.log2(p)
-sum(p*log2(p)) (base 2)
-sum(p*log2(p)) (sum over classes)
-sum(p*log2(p)), 0 log 0 = 0
-sum(p*log2(p)) where 0*log2(0) = 0
-sum(p*log2(p)) where p = n/N
-sum(q*log2(q))
-\sum_k f_k \log_2 f_k
-Σ πₖ log₂ πₖ
-p*log2(p) - (1-p)*log2(1-p)
-[p log2 p + (1 − p) log2(1 − p)]
-p log2 p - q log2 q
-p1*log2(p1) - p2*log2(p2)
-p_0 \log_2 p_0 - p_1 \log_2 p_1
-p₊ log₂ p₊ − p₋ log₂ p₋
-p+ log2(p+) - p- log2(p-)
-p(+)*log2(p(+)) - p(-)*log2(p(-))
-P(yes) log2 P(yes) - P(no) log2 P(no)
""")
GAIN = lines(r"""
H(parent) - |L|/N*H(L) - |R|/N*H(R)
H(parent) - |L|/N H(L) - |R|/N H(R)
|L|/N*(H(parent) - H(L)) + |R|/N*(H(parent) - H(R))
IG = H(P) − (|L|·H(L) + |R|·H(R)) / N
Gain(S, A) = Entropy(S) - Σ (|Sv|/|S|) Entropy(Sv)
H(S) - \sum_{v \in \text{Values}(A)} \frac{|S_v|}{|S|} H(S_v)
H(S) - \sum_{c \in \{L, R\}} \frac{n_c}{n} H(c)
H(\text{parent}) - \frac{\lvert L \rvert}{N} H(L) - \frac{\left|R\right|}{N}H(R)
H_{\mathrm{parent}} - \left(\frac{N_L}{N}H_L + \frac{N_R}{N}H_R\right)
entropy(parent) - len(left)/len(parent)*entropy(left) - len(right)/len(parent)*entropy(right)
entropy(y) - (y_left.size*entropy(y_left) + y_right.size*entropy(y_right))/y.size
H(parent) - sum(len(c)/len(parent)*H(c) for c in (left, right))
parent_entropy - w_left*left_entropy - w_right*right_entropy
H(parent) - sum(|child|/|parent| * H(child))
H(parent) - sum over children of (n_child/N) H(child)
H - nL/n*HL - nR/n*HR
H(p) - [p_L H(L) + (1 - p_L) H(R)]
H(S) - (L/N)H(L) - (R/N)H(R)
H(S) - |L|/(|L|+|R|)*H(L) - |R|/(|L|+|R|)*H(R)
H(S) - |L|H(L)/N - |R|H(R)/N
E(S) - n1/n E(S1) - n2/n E(S2)
H(S) - sum(w_L*H(L) + w_R*H(R))
H(parent) - (|L|/N) x H(L) - (|R|/N) x H(R)
IG(S, A) = H(S) - H(S|A) = H(S) - sum(w_i H_i)
""")


@pytest.mark.parametrize(("name", "typed"), [*(("entropy", f) for f in ENTROPY), *(("gain", f) for f in GAIN)])
def test_an_equivalent_formula_passes_however_it_is_typed(part, name, typed):
    result = part("formulas", name, typed)
    assert result.status == "passed", result.message


@pytest.mark.parametrize(
    ("name", "typed", "mistake", "score"),
    [
        ("entropy", "-sum(p*ln(p))", "natural-log", 1.5),
        ("entropy", "-sum(p*log(p))", "natural-log", 1.5),
        ("entropy", "-np.sum(f * np.log(f))", "natural-log", 1.5),
        ("entropy", "-p ln p - (1-p) ln(1-p)", "natural-log", 1.5),
        ("entropy", "Σ pᵢ log₂ pᵢ", "missing-minus", 0.75),
        ("entropy", "-sum(log2(p))", None, 0),
        ("entropy", "-p*log2(p)", None, 0),
        ("entropy", "1 - sum(p^2)", None, 0),
        ("entropy", "-sum(n_i*log2(n_i))", None, 0),
        ("entropy", "-sum(p*log2(p)) + 0.001", None, 0),
        ("entropy", "-sum(p*log2(-p))", None, 0),
        ("entropy", "0.918", None, 0),
        ("entropy", "9**9**9", None, 0),
        ("gain", "H(parent) - H(L) - H(R)", "unweighted", 0),
        ("gain", "H(parent) - (H(left) + H(right))/2", "unweighted", 0),
        ("gain", "H(parent) - |R|/N*H(L) - |L|/N*H(R)", None, 0),
        ("gain", "H(parent) - |L|/N*H(L) + |R|/N*H(R)", None, 0),
        ("gain", "1 - |L|/N*H(L) - |R|/N*H(R)", None, 0),
        ("gain", "H(parent)", None, 0),
    ],
)
def test_a_readable_wrong_formula_fails_and_a_known_one_is_named(part, name, typed, mistake, score):
    result = part("formulas", name, typed)
    assert (result.status, result.mistake, result.score) == ("partial" if score else "failed", mistake, score)


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("entropy", "the average surprise of a label"),
        ("entropy", "-sum(p*log2(p)"),
        ("entropy", "-p1 log2 p1 - ... - pn log2 pn"),
        ("entropy", r"-\sum_{i=2}^{n} p_i \log_2 p_i"),
        ("entropy", r"-\sum_{i=1}^{n-1} p_i \log_2 p_i"),
        ("entropy", "-sum(p*log2(p) for p in probs[1:])"),
        ("entropy", "-sum(p*log(p)), where log is to base 2"),
        ("entropy", "sum(p*log2(p)) = -sum(p*log2(p))"),
        ("entropy", "(" * 300 + "p" + ")" * 300),
        ("entropy", "p+" * 5000),
        ("gain", "H(Y) - H(Y|X)"),
        ("gain", "H(parent) - weighted average of H(children)"),
        ("gain", "H(L + R) - |L|/N*H(L) - |R|/N*H(R)"),
        ("gain", "H(S) - w*H(L) - w_R*H(L)"),
        ("gain", "A - B/N*C - F/N*G"),
        ("gain", "H(S) - wL*H(L) - wR*H(R), where wL = |R|/N"),
    ],
    ids=lambda typed: typed[:40],
)
def test_a_formula_that_is_unreadable_or_in_doubt_goes_to_a_person(part, name, typed):
    result = part("formulas", name, typed)
    assert (result.status, result.answer) == ("pending", typed)


def test_a_formula_may_go_on_at_the_margin(part):
    assert part("formulas", "gain", "H(S) - |L|/N*H(L)\n  - |R|/N*H(R)").status == "passed"


def test_a_dash_on_the_next_line_may_be_a_minus_sign_or_a_list(part):
    assert part("formulas", "entropy", "\n    - sum(p*log2(p))").status == "passed"
    assert part("formulas", "entropy", "\n    - -sum(p*log2(p))").status == "passed"


def test_log_base_sets_a_bare_log_but_not_numpys(with_parts, part):
    key = with_parts("f: {type: formula, points: 1, answer: -log2(x), log_base: 2, symbols: {x: {}}}")
    statuses = [part("q", "f", typed, key).status for typed in ("-log x", "log(1/u)", "-np.log(x)", "-ln x")]
    assert statuses == ["passed", "passed", "failed", "failed"]


def test_symbols_that_differ_only_in_case_are_told_apart(with_parts, part):
    key = with_parts("f: {type: formula, points: 1, answer: G*M*m/(r^2 + M), symbols: {G: {}, M: {}, m: {}, r: {}}}")
    statuses = [part("q", "f", typed, key).status for typed in ("GMm/(R² + M)", "G*M*m/(r^2 + m)")]
    assert statuses == ["passed", "failed"]


@pytest.mark.parametrize(
    "typed",
    [
        "sum p " * 160,
        "sum(" * 24 + "p" + ")" * 24,
        "|" * 999,
        "a " * 499 + "(",
        "p" * 999,
        "sum_{" * 190,
        "p=" * 499,
    ],
    ids=lambda typed: typed[:10],
)
def test_a_formula_built_to_be_slow_is_not(part, typed):
    start = time.process_time()
    assert part("formulas", "entropy", typed).status in ("pending", "failed")
    assert time.process_time() - start < 0.5


PIECES = [
    *"pqNHL12|()[]{}_^+-*/=,. !@'Σᵢ₂İß",
    "sum",
    "log",
    "log2",
    r"\frac",
    "mean",
    " for p in x",
    " where ",
    "len",
]


@given(st.text(min_size=1) | st.lists(st.sampled_from(PIECES), min_size=1, max_size=14).map("".join))
def test_any_text_gets_a_verdict_with_a_reason(key, text):
    for formula in key.exercises[-1].parts:
        verdict = judge_formula(formula, text, False)
        assert verdict.share in (None, 0)
        assert verdict.message


def combine(pair):
    """Two expressions joined in each way, each as (value, Python, LaTeX, Unicode)."""
    (x, a, b, c), (y, d, e, f) = pair
    return st.sampled_from(
        [
            (x + y, f"({a} + {d})", rf"\left({b} + {e}\right)", f"[{c}+{f}]"),
            (x * y, f"({a} * {d})", rf"({b} \cdot {e})", f"({c} × {f})"),
            (x / y, f"({a} / {d})", rf"\frac{{{b}}}{{{e}}}", f"({c} ÷ {f})"),
            (x * x, f"({a} ** 2)", f"({{{b}}}^{{2}})", f"({c}²)"),
            (math.sqrt(x), f"np.sqrt({a})", rf"(\sqrt{{{b}}})", f"(√({c}))"),
            (math.log2(1 + x), f"math.log(1 + {a}, 2)", rf"(\log_2(1 + {b}))", f"(log₂(1+{c}))"),
        ]
    )


@given(st.data())
def test_equivalent_forms_of_a_random_formula_agree(key, data):
    gain = key.exercises[-1].parts[1]
    parent, sides_entropy, sizes = (column[:2] for column in gain.probes.columns[:3])
    leaves = [
        (parent[0], "entropy(parent)", r"H_{\text{parent}}", "H(S)"),
        (sides_entropy[1], "entropy(right)", "H(S_R)", "H₂"),
        (sizes[0], "len(left)", r"\lvert L \rvert", "n₁"),
        (sum(sizes), "(np.sum(n_i))", r"(\sum_{k=1}^{K} n_k)", "(Σ nᵢ)"),
        (2.5, "2.5", "2.5", "2½"),
    ]
    trees = st.recursive(st.sampled_from(leaves), lambda inner: st.tuples(inner, inner).flatmap(combine), max_leaves=6)
    value, *forms = data.draw(trees)
    for form in forms:
        assert read(sides(form)[0][-1], gain.notation, gain.probes).values[0] == pytest.approx(value), form
