import ast
from typing import Any

from hypothesis import given
from hypothesis import strategies as st

from grader.diagnosis.mutants import mutants
from grader.results.findings import as_yaml
from grader.spec.convert import convert
from grader.spec.document import read_document
from grader.spec.problems import Problems

SOURCE = '''
LIMIT = 3

def f(é: "x" = 1, *rest) -> int:
    """Text."""
    assert é > -99
    if é < 0 or rest: return "é", -é
    elif é == LIMIT:
        é += 2; print(f"{é + 77}")
    match é:
        case -88:
            raise ValueError(é + 66)
    return min(é,
               55)  # no mutants

print(f(44))
'''


def test_every_mutant_is_python_and_differs_from_the_source():
    trees = [ast.dump(ast.parse(mutant.source)) for mutant in mutants(SOURCE)]
    assert len(trees) > 20
    assert ast.dump(ast.parse(SOURCE)) not in trees


def test_operators_comparisons_constants_and_statements_are_changed():
    assert {(mutant.line, mutant.change) for mutant in mutants(SOURCE)} >= {
        (2, "`LIMIT = 3` becomes `LIMIT = 4`"),
        (7, "`é < 0` becomes `é <= 0`"),
        (7, "`é < 0 or rest` becomes `é < 0 and rest`"),
        (9, "`é += 2` becomes `é = 2`"),
        (12, "`raise ValueError(é + 66)` is left out"),
    }


def test_what_no_case_could_notice_and_marked_lines_are_left_alone():
    everything = "".join(mutant.source for mutant in mutants(SOURCE))
    assert [n for n in (3, 99, 88, 77, 66, 55, 44) if f"({n + 1})" in everything] == [3]


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.sampled_from(["no", "1e3", "null"])
KEYS = st.text(max_size=9) | st.integers() | st.sampled_from(["no", "true", "<<"])


@given(st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=8))
def test_a_pasted_case_reads_back_as_the_same_value(tmp_path, value):
    path = tmp_path / "case.yaml"
    path.write_text(as_yaml({"x": value}), encoding="utf-8")
    problems = Problems(path)
    assert repr(convert(read_document(path), dict[str, Any], problems)) == repr({"x": value})
    assert problems.messages() == []
