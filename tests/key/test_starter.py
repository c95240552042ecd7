import pytest

from grader.assignments import build_key, load_assignment
from grader.errors import SpecError

FILES = {
    "assignment.yaml": "{id: a, title: A, reference: model.py}",
    "1.yaml": """{id: box, title: Box, kind: function, prompt: 'Write `size`, and `Box` with `get`.',
        call: size(Box(1).get()), groups: [{name: g, points: 1, cases: [{}]}]}""",
    "2.yaml": """{id: sums, title: Sums, kind: written, prompt: P,
        parts: {one: {type: number, points: 1, value: 4711}, why: {type: text, points: 1}}}""",
    "model.py": '''
SECRET = 42
def size(n: int, scale=SECRET, *, by=2) -> int:
    """Multiply."""
    return n * scale
class Box:
    def __init__(self, item): self.item = item
    def get(self): return self.unwrap()
    def unwrap(self): return self.item
''',
}


@pytest.fixture
def starter(write, tmp_path):
    return lambda files: build_key(load_assignment(write(tmp_path, FILES | files))).starter


def test_a_made_up_solution_has_the_headers_and_nothing_of_the_reference(starter):
    source = starter({})["solution.py"]
    assert "def size(n, scale=None, *, by=2):" in source
    assert not [word for word in ("SECRET", "42", "Multiply", "unwrap", "return") if word in source]
    names = {}
    exec(source, names)
    with pytest.raises(NotImplementedError):
        names["Box"].get(None)


def test_made_up_answers_have_a_blank_line_for_each_part(starter):
    text = starter({})["answers.yaml"]
    assert [line for line in text.splitlines() if line and "#" not in line] == ["sums:", "  one:", "  why:"]
    assert "4711" not in text


def test_the_authors_own_files_are_kept_and_litter_is_not(starter):
    files = starter({"starter/solution.py": b"\xef\xbb\xbf# mine\r\n", "starter/.DS_Store": b"\0"})
    assert files.keys() == {"solution.py", "answers.yaml"}
    assert files["solution.py"] == "# mine\n"


def test_a_binary_file_is_refused_and_not_spoilt(starter):
    with pytest.raises(SpecError, match="list it under `files`"):
        starter({"starter/picture.png": b"\x89PNG\0"})


def test_a_function_that_two_exercises_call_has_one_stub(starter):
    again = """{id: again, title: Again, kind: function, prompt: P,
        call: size(2), groups: [{name: g, points: 1, cases: [{}]}]}"""
    assert starter({"3.yaml": again})["solution.py"].count("def size(") == 1
