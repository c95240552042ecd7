"""How many disguised copies the similarity list finds, and what it costs.

    python benchmarks/similarity.py found DATA [--seeds 200 206]
    python benchmarks/similarity.py cost [--sizes 400 4000]

DATA is the unpacked data.zip of Refactory (Hu, Ahmed, Mechtaev, Leong and Roychoudhury, ASE 2019;
github.com/githubhuyang/refactory): real students' answers. Only its questions 1 to 3 are read.
"""

import argparse
import ast
import csv
import random
import re
import resource
import statistics
import tempfile
import time
from pathlib import Path

import yaml
from classes import write_class
from disguises import ALIASED, FURTHER, UNTUNED, USUAL, disguise
from timing import GRADER, run

from grader.assignments import load_key, read_submission
from grader.classroom.similarity.answers import answers_of
from grader.classroom.similarity.model import Author
from grader.classroom.similarity.page import render_similarity
from grader.classroom.similarity.run import compare
from grader.submission.model import Files

STUDENTS, COPIERS, COPIED, TOP = 120, 15, 2, 20
# Questions 1 and 3 are each set twice, under another name and with answers drawn afresh, to make five.
EXERCISES = {"search": 1, "birthdays": 2, "remove_extras": 3, "search_again": 1, "remove_extras_again": 3}
NUMBERS = [[], [1], [1, 1, 1, 2, 3], [1, 5, 1, 1, 3, 2], [3, 4, 5, 1, 3], [-5, 1, 3, 5, 7, 10]]
DATES = [["May", "15"], ["May", "16"], ["June", "17"], ["July", "14"], ["July", "16"], ["August", "14"]]
CALLS = {
    1: ("search(x, seq)", [{"x": x, "seq": sorted(seq)} for x in (-9, 3, 42) for seq in NUMBERS]),
    2: (
        "(unique_day(day, dates), unique_month(month, dates), contains_unique_day(month, dates))",
        [{"month": month, "day": day, "dates": DATES} for month, day in DATES],
    ),
    3: ("remove_extras(lst)", [{"lst": numbers} for numbers in NUMBERS]),
}


def as_exercise(source: str, exercise: str) -> str:
    return re.sub(rf"\b{exercise.removesuffix('_again')}\b", exercise, source)


def read_answers(data: Path, question: int, *folders: str) -> list[str]:
    """Those that are definitions and no more, so that five can share a file."""
    answers = []
    for folder in folders:
        for path in sorted((data / f"question_{question}" / "code" / folder).glob("*.py")):
            source = path.read_text(encoding="utf-8")
            try:
                tree = ast.parse(source)
            except SyntaxError:
                continue
            if tree.body and all(isinstance(node, ast.FunctionDef) for node in tree.body):
                answers.append(source)
    return answers


def write_assignment(folder: Path, data: Path) -> Path:
    folder.mkdir()
    reference = [as_exercise(read_answers(data, number, "reference")[0], name) for name, number in EXERCISES.items()]
    (folder / "solution.py").write_text("\n\n".join(reference), encoding="utf-8")
    specs = {"assignment": {"id": "refactory", "title": "Five questions", "reference": "solution.py", "seed": 1}}
    for name, number in EXERCISES.items():
        call, cases = CALLS[number]
        specs[name] = {
            "id": name.replace("_", "-"),
            "title": name.replace("_", " ").capitalize(),
            "kind": "function",
            "prompt": "As in the data set.",
            "call": as_exercise(call, name),
            "inputs": dict.fromkeys(cases[0], "plain"),
            "groups": [{"name": "cases", "points": 1, "cases": cases}],
        }
    for name, spec in specs.items():
        text = yaml.safe_dump(ast.literal_eval(repr(spec)))  # a copy with nothing shared, so it has no aliases
        (folder / f"{name}.yaml").write_text(text, encoding="utf-8")
    return folder


def make_class(pools: dict[int, list[str]], seed: int, disguises: list | None) -> tuple[dict[str, str], set]:
    """Each student's file, and who copied from whom. With no `disguises`, no one copies."""
    rng = random.Random(seed)
    students = [f"s{number:03}" for number in range(STUDENTS)]
    drawn = {name: rng.sample(pools[number], STUDENTS) for name, number in EXERCISES.items()}
    work = {
        student: {name: as_exercise(drawn[name][at], name) for name in EXERCISES} for at, student in enumerate(students)
    }
    involved = rng.sample(students, 2 * COPIERS if disguises else 0)
    copies = list(zip(involved[::2], involved[1::2], strict=True))
    for copier, source in copies:
        for name in rng.sample(list(EXERCISES), COPIED):
            work[copier][name] = disguise(work[source][name], rng, disguises)
    files = {student: "\n\n".join(answers.values()) for student, answers in work.items()}
    return files, {frozenset(pair) for pair in copies}


def listed_pairs(folder: Path, assignment: Path, files: dict[str, str]) -> list[frozenset]:
    (folder / "class").mkdir(parents=True)
    for student, source in files.items():
        (folder / "class" / f"{student}.py").write_text(source, encoding="utf-8")
    run(GRADER, "batch", folder / "class", "-a", assignment, "-o", folder / "out")
    with open(folder / "out" / "similarity.csv", encoding="utf-8-sig", newline="") as file:
        return [frozenset((row["student"], row["other"])) for row in csv.DictReader(file)]


def found(scratch: Path, data: Path, seeds: range) -> None:
    assignment = write_assignment(scratch / "assignment", data)
    pools = {number: read_answers(data, number, "correct", "wrong") for number in CALLS}
    trials = {"usual": USUAL, "aliased": ALIASED, "further": FURTHER, "untuned": UNTUNED, "no copies": None}
    for label, disguises in trials.items():
        hits, lengths = [], []
        for seed in seeds:
            files, copies = make_class(pools, seed, disguises)
            listed = listed_pairs(scratch / f"{label} {seed}", assignment, files)
            hits.append(len(copies.intersection(listed[:TOP])))
            lengths.append(len(listed))
        print(f"{label}: {statistics.fmean(hits):.1f} in the first {TOP} {hits}; pairs listed {lengths}", flush=True)


def children_seconds(*command: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(*command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def cost(scratch: Path, sizes: list[int]) -> None:
    """In processor time. The first size is also graded, to set the two steps against a whole batch."""
    key = load_key("decision-trees")
    for size in sizes:
        folder = write_class(scratch / str(size), size, 1, key.id)
        submissions = [
            read_submission(each.name, Files({"solution.py": (each / "solution.py").read_bytes()}), key)
            for each in sorted(folder.iterdir())
        ]
        start = time.process_time()
        authors = [Author(each.student, "", "class", answers_of(key, each)) for each in submissions]
        middle = time.process_time()
        page = render_similarity(key, compare(key, authors))
        end = time.process_time()
        print(f"{size}: fingerprints {middle - start:.2f} s, pairs and page {end - middle:.2f} s, {len(page) >> 10} kB")
        if size == sizes[0]:
            batch = (GRADER, "batch", folder, "-a", key.id, "-o", scratch / "out")
            whole, again = children_seconds(*batch), children_seconds(*batch)
            share = (end - start) / (whole - (end - start))
            print(f"  {share:.1%} on top of the batch, which takes {whole:.1f} s, and {again:.2f} s unchanged")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=["found", "cost"])
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--seeds", type=int, nargs=2, default=[200, 206], metavar=("FIRST", "END"))
    parser.add_argument("--sizes", type=int, nargs="+", default=[400, 4000])
    args = parser.parse_args()
    if args.measure == "found" and not args.data:
        parser.error("give the data set's folder")
    with tempfile.TemporaryDirectory() as scratch:
        if args.measure == "found":
            found(Path(scratch), args.data, range(*args.seeds))
        else:
            cost(Path(scratch), args.sizes)


if __name__ == "__main__":
    main()
