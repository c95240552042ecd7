"""How many real wrong programs the grader mends, how well, and at what cost.

    python benchmarks/repairs.py DATA [--sample 100] [--questions 1 2 3]

DATA is the folder `data` from data.zip in githubhuyang/refactory (Hu et al., ASE 2019). Each question
becomes an assignment with no declared mistake: the course's own cases, and generated ones. A program counts
as mended when no exercise is left without a repair, with at most three edits in all. The mended file is then
graded on 200 fresh inputs for each exercise. Times are the CPU time of the grader and all its children.
"""

import argparse
import json
import os
import random
import tempfile
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from grader.assignments import load_key
from grader.harness.grading import Grader
from grader.harness.options import Options
from grader.sandbox.wire import Cell
from grader.submission.model import Submission

GENERATED, FRESH = 16, 100  # practice cases; as many again are hidden

SUPPORT = """
MONTHS = ["January", "February", "May", "June", "July"]
DAYS = ["1", "2", "10", "14", "15", "16"]

def sorted_numbers(rng):
    numbers = sorted((rng.choice(25, rng.integers(7), replace=False) - 10).tolist())
    return {"x": int(rng.integers(-12, 17)), "seq": tuple(numbers) if rng.random() < 0.5 else numbers}

def _dates(rng):
    return tuple((MONTHS[n // 6], DAYS[n % 6]) for n in rng.choice(30, rng.integers(1, 8), replace=False))

def day(rng):
    return {"wanted": DAYS[rng.integers(6)], "dates": _dates(rng)}

def month(rng):
    return {"wanted": MONTHS[rng.integers(5)], "dates": _dates(rng)}

def repeats(rng):
    return {"lst": rng.integers(7, size=rng.integers(9)).tolist()}
"""
DATES = {"wanted": "plain", "dates": "tuple"}
# By question: each function, with its inputs and its generator.
FUNCTIONS = {
    1: {"search": ({"x": "plain", "seq": "plain"}, "sorted_numbers")},
    2: {"unique_day": (DATES, "day"), "unique_month": (DATES, "month"), "contains_unique_day": (DATES, "month")},
    3: {"remove_extras": ({"lst": "plain"}, "repeats")},
}


def cpu_seconds():
    """A child's time counts once it has ended."""
    return sum(os.times()[:4])


def as_submission(text):
    return Submission(student="student", main="solution.py", modules={"solution.py": [Cell(text)]})


class Question:
    def __init__(self, data, number):
        self.number, self.folder = number, data / f"question_{number}"
        shared = self.folder / "code" / "global.py"
        self.given = shared.read_text(encoding="utf-8") + "\n" if shared.exists() else ""

    def program(self, path):
        return self.given + path.read_text(encoding="utf-8")

    def key(self, generated, seed):
        settings = {"id": "question", "title": "Question", "reference": "right.py", "support": "support.py"}
        files = {
            "assignment.yaml": json.dumps({**settings, "seed": seed}),
            "right.py": self.program(self.folder / "code/reference/reference.py"),
            "support.py": SUPPORT,
        }
        for place, (name, (inputs, generator)) in enumerate(FUNCTIONS[self.number].items()):
            groups = [
                {"name": "listed", "points": 1, "cases": self.listed(name, inputs)},
                {"name": "generated", "points": 1, "generate": {"with": generator, "count": generated}},
            ]
            call = f"{name}({', '.join(inputs)})"
            spec = {"id": name, "title": name, "kind": "function", "prompt": name, "call": call, "inputs": inputs}
            files[f"{place}.yaml"] = json.dumps({**spec, "groups": groups})
        with tempfile.TemporaryDirectory() as folder:
            for name, text in files.items():
                Path(folder, name).write_text(text, encoding="utf-8")
            return replace(load_key(folder), starter={"solution.py": self.given})

    def listed(self, name, inputs):
        names = {name: lambda *arguments: dict(zip(inputs, arguments, strict=True))}
        exec(self.given, names)
        calls = [path.read_text(encoding="utf-8").strip() for path in sorted(self.folder.glob("ans/input_*"))]
        cases = [json.dumps(eval(call, names)) for call in calls if call.startswith(f"{name}(")]
        return [json.loads(case) for case in dict.fromkeys(cases)]


def grade_each(key, texts):
    """The results, and the CPU seconds for each."""
    start = cpu_seconds()
    with closing(Grader(key, Options(reveal=True, control=False))) as grader:
        results = [grader(as_submission(text)) for text in texts]
    return results, (cpu_seconds() - start) / max(len(texts), 1)


def mended_file(result):
    """None unless at most three edits mend all of it. The last repair's file holds the earlier ones' edits."""
    lost = [exercise for exercise in result.exercises if exercise.status != "passed"]
    if all(exercise.repair for exercise in lost) and sum(len(exercise.look_at) for exercise in lost) <= 3:
        return lost[-1].repair.source
    return None


def measure(question, sample, unmended):
    paths = sorted(question.folder.glob("code/wrong/*.py"))
    random.Random(0).shuffle(paths)
    key, programs = question.key(GENERATED, seed=1), [question.program(path) for path in paths[:sample]]
    results, total = grade_each(key, programs)
    seconds = total - grade_each(replace(key, search=False), programs)[1]
    wrong = {path: mended_file(result) for path, result in zip(paths, results, strict=False) if result.lost_points}
    mended = list(filter(None, wrong.values()))
    fresh, _ = grade_each(replace(question.key(FRESH, seed=2), search=False), mended)
    right = sum(not result.lost_points for result in fresh)
    unwritten = sum(any(exercise.status == "missing" for exercise in result.exercises) for result in results)
    if unmended:
        print(*(path for path, file in wrong.items() if not file), sep="\n")
    print(
        f"Question {question.number}: {len(mended)}/{len(wrong)} mended ({len(mended) / len(wrong):.0%});"
        f" {unwritten} leave a function unwritten; {right} are right on fresh inputs;"
        f" the search adds {seconds:.2f} s of {total:.2f} s",
        flush=True,
    )
    return len(paths), len(mended) / len(wrong), seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sample", type=int, help="so many programs of each question, the same each time")
    parser.add_argument("--questions", type=int, nargs="+", choices=FUNCTIONS, default=list(FUNCTIONS))
    parser.add_argument("--unmended", action="store_true", help="name the programs that are not mended")
    options = parser.parse_args()
    questions = [Question(options.data.resolve(), number) for number in options.questions]
    figures = [measure(question, options.sample, options.unmended) for question in questions]
    programs = sum(count for count, _, _ in figures)
    share = sum(count * share for count, share, _ in figures) / programs
    seconds = sum(count * seconds for count, _, seconds in figures) / programs
    print(f"Weighted by their {programs} programs: {share:.0%} mended, and the search adds {seconds:.2f} s each")


if __name__ == "__main__":
    main()
