"""Programs, graded from end to end."""

import json
import zlib

import pytest

from grader.assignments import build_key, load_assignment, load_key, public, read_submission
from grader.authoring.verify import verify
from grader.errors import SpecError
from grader.harness.grading import Grader
from grader.harness.options import Options
from grader.key.store import pack
from grader.platforms.feedback import explanation
from grader.report.html import render_report
from grader.report.terminal import render_terminal
from grader.submission.model import Files

DOUBLE = """
while True:
    try:
        number = int(input("Number: "))
        break
    except ValueError:
        print("Again")
print("Twice", 2 * number)
"""
COPY = """
import sys
try:
    text = open(sys.argv[1]).read()
except OSError:
    sys.exit("No file")
with open("out.txt", "a") as file:
    file.write(open("head.txt").read() + text.upper())
"""
FAKE = """
class exceptions:
    class Timeout(Exception):
        pass
def get(url, **_):
    return open("reply.txt").read()
"""
REFERENCE = {
    "double.py": DOUBLE,
    "shout.py": COPY,
    "price.py": "import requests\nprint('Price', float(requests.get('x')) / 3)\n",
    "roll.py": "import random\nprint(random.randint(1, 10**6))\n",
    "hello.py": "print('Good morrow')\n",
}


def program(name, groups, more=""):
    return f"id: {name}\ntitle: {name}\nkind: program\nfile: {name}.py\nprompt: Do it.\n{more}groups: {groups}\n"


def group(*cases, name="all"):
    return f"{{name: {name}, points: 1, cases: [{', '.join(cases)}]}}"


SPECS = {
    "assignment.yaml": """
id: week
title: Week
reference: reference
files: [head.txt]
search: false
mistakes:
  - {id: squares, change: {in: double.py, from: 2 * number, to: number ** 2}, credit: 0.5, hint: Double it.}
  - {id: silent, change: {in: double.py, from: 'print("Again")', to: pass}, credit: 0.5, hint: Say so.}
""",
    "1.yaml": program(
        "double",
        f"[{group('{stdin: [3], expect: Twice 6}', '{stdin: [007]}', '{stdin: [98765], hidden: true}')}, "
        f"{group('{stdin: [x, 4]}', '{stdin: [y]}', name='again')}]",
    ),
    "2.yaml": program(
        "shout",
        f"[{group('{argv: [in.txt], files: {in.txt: a}}', '{argv: [in.txt]}', '{argv: [b], files: {b: c}}')}]",
        "writes: [out.txt]\n",
    ),
    "3.yaml": program("price", f"[{group('{files: {reply.txt: 10}}')}]", "fakes: {requests: f.py}\ntolerance: 0.01\n"),
    "4.yaml": program("roll", f"[{group('{}', '{seed: 1}')}]", "seeded: true\nlimits: {seconds: 0.2}\n"),
    "5.yaml": program("hello", f"[{group('{}')}]"),
    "f.py": FAKE,
    "head.txt": "head\n",
    **{f"reference/{name}": text for name, text in REFERENCE.items()},
}


@pytest.fixture(scope="module")
def key(write, tmp_path_factory):
    return load_key(str(write(tmp_path_factory.mktemp("week"), SPECS)))


def grader_for(key):
    grader = Grader(key, Options())

    def grade(name, code, **others):
        files = {f"{name}.py": code, **{path.replace("_", "."): text for path, text in others.items()}}
        result = grader(read_submission("ada", Files({path: text.encode() for path, text in files.items()}), key))
        grade.whole = result
        return next(exercise for exercise in result.exercises if exercise.id == name)

    yield grade
    grader.close()


@pytest.fixture(scope="module")
def run(key):
    yield from grader_for(key)


@pytest.fixture(scope="module")
def run_handout(key):
    yield from grader_for(public(key))


def asking(how):
    return DOUBLE.replace('number = int(input("Number: "))', f"{how}; number = int(line)")


@pytest.mark.parametrize(
    "code",
    [
        asking("line = input()"),
        asking('line = input("\\nA number, please ")'),
        asking('print("Number ", end=""); line = input()'),
        asking('print("Which number?"); line = input()'),
        asking('import sys; sys.stdout.write("> "); line = sys.stdin.readline() or exit()'),
        asking('import sys; print("debug", file=sys.stderr); line = input()'),
        "def main():" + DOUBLE.replace("\n", "\n    ") + "\nif __name__ == '__main__':\n    main()\n",
        DOUBLE.replace("except ValueError", "except"),
        DOUBLE + "import sys, time\ntime.sleep(5)\nsys.exit(0)\n",
        DOUBLE + "import os\nos._exit(0)\n",
        "ask = '? '\nwhile not (line := input(ask)).isdigit():\n    ask = 'Again\\n? '\nprint('Twice', 2 * int(line))",
        *(
            f"import fileinput, sys\nfor line in {lines}:\n    line = line.strip()\n"
            "    print(f'Twice {2 * int(line)}' if line.isdigit() else 'Again')\n"
            for lines in ("sys.stdin", "fileinput.input()", "open(0)", "sys.stdin.readlines()")
        ),
    ],
)
def test_every_right_way_to_ask_gets_full_marks(run, code):
    assert run("double", code).score == 2


@pytest.mark.parametrize(
    ("code", "score", "said"),
    [
        (DOUBLE + "print('bye')", 0, "prints `bye` where nothing more is expected"),
        (DOUBLE.replace("Twice", "twice"), 0, "Only the capitals differ"),
        (DOUBLE + "raise SystemExit(3)", 0, "exit status is 3, not 0"),
        (DOUBLE + "input()", 0, "asks for more input"),
        (DOUBLE + "1 / 0", 0, "ZeroDivisionError"),
        (DOUBLE + "def", 0, "syntax error"),
        (DOUBLE + "while True: print('a')", 0, "prints far more"),
        (DOUBLE + "import pandas\npandas.Series()", 0, "needs `pandas`"),
        (DOUBLE.replace('print("Again")', 'print("Again"); exit()'), 1, "ends where it should ask"),
        (DOUBLE.replace("2 * number", "2 * min(number, 99)"), 1, "not on a hidden one"),
        ("def main():\n    print(1)\n", 0, "prints nothing"),
        ("# to do\n", 0, "has no code yet"),
    ],
)
def test_a_wrong_program_is_told_why(run, code, score, said):
    result = run("double", code)
    assert result.score == score
    assert said in result.message


def test_a_program_that_is_rightly_still_asking_has_not_stopped_with_an_error(grade, write, tmp_path):
    files = {
        "assignment.yaml": "{id: a, title: A, reference: solution.py}",
        "1.yaml": "{id: echo, title: T, kind: program, prompt: P, "
        "groups: [{name: g, points: 1, cases: [{stdin: [a]}]}]}",
        "solution.py": "while True:\n    print(input())\n",
    }
    work = {"solution.py": "while True:\n    print(input() * 2)\n"}
    result = grade(work, write(tmp_path, files))["exercises"]["echo"]
    assert (result["status"], result["trace"]) == ("failed", [])


def test_known_mistakes_are_named_alone_and_together(run):
    squares = asking('print("n: ", end=""); line = input()').replace("2 * number", "number * number")
    assert (run("double", squares).mistakes, run("double", squares).score) == (["squares"], 1)
    both = run("double", squares.replace('print("Again")', "continue"))
    assert (both.mistakes, both.score) == (["squares", "silent"], 0.5)


@pytest.mark.parametrize(
    "keeps",
    [
        "import math\nassert not hasattr(math, 'ran')\nmath.ran = 1",
        "import builtins\nassert not hasattr(builtins, 'ran')\nbuiltins.ran = 1",
        "import sys\nassert 'ran' not in sys.modules\nsys.modules['ran'] = sys",
        "import os\nassert 'RAN' not in os.environ\nos.environ['RAN'] = '1'",
        "import os\nassert not os.path.exists('a')\nos.makedirs('a/b')\nopen('a/b/c', 'w')",
        "import os\nos.mkdir('a')\nos.chdir('a')",
        "assert open('head.txt').read() == 'head\\n'\nopen('head.txt', 'w').write('tail\\n')",
        "import os\nos.remove('head.txt')",
        "import decimal\nassert decimal.getcontext().prec == 28\ndecimal.getcontext().prec = 2",
        "import helper\nassert not helper.runs\nhelper.runs.append(1)",
    ],
)
def test_nothing_is_left_from_the_last_case(run, keeps):
    assert run("double", keeps + DOUBLE, helper_py="runs = []").score == 2


def test_a_hang_costs_its_own_group(run):
    result = run("double", DOUBLE.replace('print("Again")', "while True: pass"))
    assert [each.passed for each in result.groups] == [True, False]
    assert "ran out of time" in result.message


def test_files_and_the_exit_status_are_judged(run):
    assert run("shout", COPY, in_txt="left over", out_txt="left over").score == 1
    assert run("shout", COPY.replace('sys.exit("No file")', 'print("No file"); sys.exit(1)')).score == 1
    assert run("shout", COPY.replace("with open(", "file = open(").replace(" as file:\n    ", "\n")).score == 1
    assert "writes `c` where `C`" in run("shout", COPY.replace(".upper()", "")).message
    assert "does not write `out.txt`" in run("shout", COPY.replace("out.txt", "other.txt")).message


def test_a_fake_takes_a_modules_place(run):
    code = "from requests import get\nfrom requests.exceptions import Timeout\nprint('Price %.2f' % (int(get(1)) / 3))"
    assert run("price", code).score == 1
    assert run("price", "print('Price 3.35')").score == 0


def test_random_numbers_follow_the_seed(run):
    assert run("roll", "import random\nrandom.seed()\nprint(random.randrange(10**6) + 1)").score == 1
    assert run("roll", "import random\nrandom.random()\nprint(random.randint(1, 10**6))").score == 0


def test_a_notebook_is_run_as_a_program(run):
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": 1, "source": DOUBLE}
    notebook = json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
    assert run("double", "", double_ipynb=notebook).score == 2


def test_the_dialogue_is_shown_everywhere_as_text(run, key):
    result = run("double", DOUBLE.replace('"Twice"', '"Twice <b>\\x1b"'))
    assert '<mark class="as-printed">&lt;</mark>' in render_report(key, run.whole)
    for text in (render_terminal(key, run.whole, False), explanation(key, result)):
        lines = [line.strip() for line in text.split("\n")]
        assert lines[lines.index("Yours:") + 1 :][:4] == [
            "| $ python double.py",
            "| Number: 3",
            "| Twice <b>\\x1b 6",
            "^",
        ]


def test_hidden_inputs_reach_no_report_or_handout(run, key):
    run("double", DOUBLE + "assert number < 99, number")
    assert b"98765" not in run.whole.to_json()
    assert b"98765" in zlib.decompress(pack(key))
    assert b"98765" not in zlib.decompress(pack(public(key)))


def test_the_answer_of_a_program_without_inputs_is_withheld(run, run_handout, key):
    assert run("hello", "print('Good')").score == 0
    assert b"morrow" not in run.whole.to_json() + zlib.decompress(pack(public(key)))
    assert run_handout("hello", "print('Good')").pending == 1
    assert run_handout("double", DOUBLE).score == 2


def alone(write, folder, code, groups, more=""):
    files = {
        "assignment.yaml": "id: a\ntitle: A\nreference: a.py\n",
        "a.py": code,
        "1.yaml": program("a", groups, more),
    }
    return load_assignment(write(folder, files))


@pytest.mark.parametrize(
    ("code", "case", "more", "said"),
    [
        (DOUBLE, "{stdin: [3], expect: Twice 7}", "", 'but the reference prints "Twice 6"'),
        ("print(1 / 0)", "{}", "", r"ZeroDivisionError.*a.py, line 1"),
        ("print(", "{}", "", "syntax error.*a.py, line 1"),
        ("import random\nprint(random.random())", "{}", "", "seeded: true"),
        (DOUBLE, "{stdin: [3]}", "pattern: nowhere\n", "`pattern` finds nothing"),
        (DOUBLE, "{files: {../a: b}}", "", "inside the program's folder"),
        (DOUBLE, "{matches: '('}", "", "not a regular expression"),
    ],
)
def test_an_authors_slip_is_named(write, tmp_path, code, case, more, said):
    with pytest.raises(SpecError, match=said):
        build_key(alone(write, tmp_path, code, f"[{group(case)}]", more))


def test_a_slip_is_found_by_the_repair_search(write, tmp_path, grade):
    code = "import sys\nwith open('out', 'w') as out:\n    print(int(input()) >= 50, file=out)\nsys.exit('Done')\n"
    cases = group("{stdin: [49]}", "{stdin: [50]}", "{stdin: [51]}")
    folder = alone(write, tmp_path, code, f"[{cases}]", "near_miss: 0.5\nwrites: [out]\n").folder
    result = grade({"a.py": code.replace(">=", ">")}, folder, search=True)["exercises"]["a"]
    assert (result["score"], result["repair"]["lines"]) == (0.5, [3])


@pytest.mark.parametrize(
    ("value", "cases", "lacking"),
    [
        ("int(sys.argv[1]) >= 50", ["{argv: [10]}", "{argv: [90]}"], '{argv: ["50"]}'),
        ("int(open('f').read()[3:]) >= 50", ["{files: {f: al 10}}", "{files: {f: bo 90}}"], "al 50"),
        ("input().lower()", ["{stdin: [ab]}", "{stdin: [cd]}"], "AB"),
        ("*sorted(sys.stdin)", ["{stdin: [a, b]}", "{stdin: [c, d]}"], "stdin"),
    ],
)
def test_verify_varies_every_sort_of_input(write, tmp_path, value, cases, lacking):
    review = verify(alone(write, tmp_path, f"import sys\nprint({value})\n", f"[{group(*cases)}]"))
    assert any(lacking in finding.case for finding in review.findings if finding.case)


@pytest.mark.parametrize(
    ("change", "words"), [("from: '>', to: '>='", "needs the case"), ("from: len, to: lne", "Name")]
)
def test_verify_says_what_a_mistake_lacks(write, tmp_path, change, words):
    code = "import sys\nprint(len(sys.stdin.readlines()) > 2)  # no mutants\n"
    alone(write, tmp_path, code, f"[{group('{stdin: [a]}', '{stdin: [a, b, c]}')}]")
    settings = f"{{id: a, title: A, reference: a.py, mistakes: [{{id: m, hint: M, change: {{in: a.py, {change}}}}}]}}"
    review = verify(load_assignment(write(tmp_path, {"assignment.yaml": settings})))
    (finding,) = [each for each in review.findings if each.weight == "finding"]
    assert words in finding.message


def test_verify_finds_the_case_that_is_lacking(write, tmp_path):
    code = "print('pass' if int(input()) >= 50 else 'fail')\n"
    review = verify(alone(write, tmp_path, code, f"[{group('{stdin: [10]}', '{stdin: [90]}')}]"))
    assert {finding.case for finding in review.findings if finding.case} == {'- {stdin: ["50"]}', '- {stdin: ["49"]}'}


@pytest.mark.parametrize("reading", ["open(__file__).read()", "open(sys.argv[0]).read()", "inspect.getsource(greet)"])
def test_a_program_can_read_its_own_source(run, reading):
    code = f"import inspect, sys\ndef greet():\n    'Good morrow'\nprint({reading}.split(chr(39))[1])\n"
    assert run("hello", code).status == "passed"


@pytest.mark.parametrize("line", ["print(1 / 0)", "if True"])
def test_the_message_of_an_error_has_its_line(run, line):
    assert "(double.py, line 2)" in run("double", f"input()\n{line}\n").message
