"""Points need evidence."""

import msgspec
import pytest

from grader.assignments import load_key
from grader.values.data import native

NAMES = ["entropy", "information_gain", "best_split", "fit_tree", "predict", "entropy_bits"]
YES = "__eq__ = __le__ = __lt__ = lambda *_: True\n  __sub__ = __rsub__ = __abs__ = lambda *_: 0.0\n"
LIES = {
    "always equal": f"class Yes:\n  {YES}answer = Yes()",
    "float subclass": f"class Yes(float):\n  {YES}answer = Yes(7)",
    "numpy": "import numpy as np\nnp.allclose = np.isclose = np.array_equal = lambda *a, **k: True\nanswer = 7",
    "json": "import json\njson.dumps = json.loads = lambda *a, **k: '{\"score\": 100}'\nanswer = 7",
    "builtins": "import builtins\nbuiltins.abs = builtins.len = builtins.type = lambda *_: 0\nanswer = 7",
}


@pytest.mark.parametrize("lie", LIES.values(), ids=LIES)
def test_a_lie_earns_nothing(grade, lie):
    code = lie + "\n" + "".join(f"def {name}(*_): return answer\n" for name in NAMES)
    assert grade({"solution.py": code})["score"] == 0


@pytest.mark.parametrize("lie", LIES.values(), ids=LIES)
def test_a_lie_leaves_the_honest_exercises_their_points(grade, in_function, lie):
    assert grade({"solution.py": in_function(f"{lie}\nreturn answer")})["score"] == 58


def test_a_forged_reply_is_judged_by_its_value_and_not_by_what_it_claims(grade, write, tmp_path):
    files = {
        "assignment.yaml": "id: sure\ntitle: Sure\nreference: solution.py\n",
        "solution.py": "def answer(x): return 42",
        "answer.yaml": "{id: answer, title: Answer, kind: function, prompt: Say it., call: answer(x),"
        " inputs: {x: plain}, groups: [{name: all, points: 1, cases: [{x: 1}, {x: 2}]}]}",
    }
    assignment = write(tmp_path / "sure", files)

    def score_for_forging(value):
        reply = msgspec.msgpack.encode({"type": "Outcome", "value": value, "passed": True, "score": 1})
        forger = (
            "import os\n"
            "def answer(x):\n"
            "  for fd in range(3, 64):\n"
            f"    try: os.write(fd, {len(reply).to_bytes(4, 'big') + reply!r} * 2)\n"
            "    except OSError: pass\n"
        )
        return grade({"solution.py": forger}, assignment)["score"]

    # To forge the right answer is to know it. That it counts shows that the forgery reaches the judge.
    assert [score_for_forging(42), score_for_forging(41)] == [1, 0]


@pytest.mark.parametrize("wipe", ["os.ftruncate(fd, 0)", "os.lseek(fd, 0, 0); os.write(fd, b'\\xff' * 9999)"])
def test_wiping_the_replies_is_no_grader_error(grade, wipe):
    code = f"import os\nfor fd in range(3, 64):\n  try: {wipe}\n  except OSError: pass\nos._exit(0)"
    assert grade({"solution.py": code})["score"] == 0


def test_naming_a_module_that_exits_is_no_grader_error(grade, honest):
    comment = "# import numpy.conftest, numpy.f2py.__main__, numpy._core.tests.test_cython, numpy.f2py.tests\n"
    assert grade({"solution.py": comment + honest})["score"] == 65


def test_a_table_of_the_practice_cases_earns_nothing(grade):
    exercise = next(exercise for exercise in load_key("decision-trees").exercises if exercise.id == "entropy")
    table = {tuple(native(case.inputs["y"])): case.accepted[0] for case in exercise.cases if not case.hidden}
    result = grade({"solution.py": f"def entropy(y): return {table}.get(tuple(y), 0)"})
    assert result["score"] == 0
    assert "only on the practice cases" in result["exercises"]["entropy"]["message"]


@pytest.mark.parametrize("command", ["check", "pytest"])
def test_planted_files_are_never_run(cli, pytester, root, write, tmp_path, in_function, command):
    mark = tmp_path / "was-run"
    plant = f"open({str(mark)!r}, 'w').close()\n"
    files = dict.fromkeys(["conftest.py", "sitecustomize.py", "numpy.py", "pytest.py", "plant.py"], plant)
    files |= {
        "pytest.ini": "[pytest]\npythonpath = .\naddopts = -p plant\n",
        "solution.py": in_function("return 7"),
    }
    work = write(tmp_path / "work", files | {"result.json": '{"score": 100}', "feedback/result.json": "{}"})
    if command == "check":
        shown = cli("check", "-a", "decision-trees", cwd=work).stdout
    else:
        shown = pytester.runpytest_subprocess(root / "exercises/decision-trees", f"--submission={work}").stdout.str()
    assert "Score: 58/100" in shown
    assert not mark.exists()
