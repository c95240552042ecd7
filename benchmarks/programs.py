"""Grades a class of `first-programs` beside check50, by CPU time: `python benchmarks/programs.py PATH_OF_CHECK50`.

check50 runs in its development mode, which is offline. Install it in an environment of its own.
"""

import argparse
import json
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from grader.assignments import bundled, load_key
from grader.key.model import Key
from grader.kinds.program.key import ProgramKey, RunCase
from grader.kinds.program.readings import judged_text, plain_reading

ASSIGNMENT = "first-programs"
SAMPLES = bundled()[ASSIGNMENT] / "samples"
GRADER = Path(sys.executable).with_name("grader")
SHARES = {"right": 0.7, "known-mistakes": 0.15, "own-faults": 0.15}  # of each student's programs


def write_class(folder: Path, size: int, seed: int) -> list[Path]:
    """The right and faulty programs of the constructed samples, mixed, and no two files the same."""
    key, draw = load_key(ASSIGNMENT), random.Random(seed)
    students = [folder / f"student-{number}" for number in range(size)]
    for student in students:
        student.mkdir(parents=True)
        for file in key.code_files:
            (sort,) = draw.choices(list(SHARES), list(SHARES.values()))
            right = key.reference.about(file).modules[file][0].text
            code = right if sort == "right" else (SAMPLES / sort / file).read_text(encoding="utf-8")
            (student / file).write_text(f"AUTHOR = {student.name!r}\n{code}", encoding="utf-8")
    return students


def write_checks(folder: Path, exercises: list[ProgramKey]) -> None:
    """One check for each group and one run of check50 for each student, which is its cheapest arrangement."""
    lines = ["import os", "import re", "import check50"]
    for exercise in exercises:
        for index in range(len(exercise.groups)):
            lines += ["@check50.check()", f"def {exercise.id}_{index}():", '    "a group"']
            lines += [
                f"    {line}" for case in exercise.cases if case.group == index for line in _steps(exercise, case)
            ]
    folder.mkdir()
    (folder / ".cs50.yml").write_text("check50: true\n", encoding="utf-8")
    (folder / "__init__.py").write_text("\n".join(lines) + "\n", encoding="utf-8")


def _steps(exercise: ProgramKey, case: RunCase) -> list[str]:
    run, right = case.run, case.right
    words = ["python3", exercise.file, *run.argv]
    if exercise.seeded:
        start = f"import random, sys; random.seed({run.seed}); del sys.argv[0]; exec(open(sys.argv[0]).read())"
        words[1:1] = ["-c", start]
    # It expects the right lines at the end of what is printed, after whatever prompts.
    pattern = r"\n".join(map(re.escape, judged_text(plain_reading(right)).splitlines()))
    pattern = rf"(?:^|[:?] |\n){pattern}\s*\Z" if pattern else ""
    steps = [f"os.path.exists({name!r}) and os.remove({name!r})" for name in exercise.writes]
    steps += [f"open({name!r}, 'w').write({text!r})" for name, text in {**run.files, "typed": run.stdin}.items()]
    steps += [f"program = check50.run({shlex.join(words) + ' < typed'!r})", "printed = program.stdout(timeout=5)"]
    steps.append(f"if not re.search({pattern!r}, printed): raise check50.Failure('output')")
    steps.append(f"if program.exitcode != {right.status}: raise check50.Failure('status')")
    for name, text in right.files.items():
        steps.append(f"if open({name!r}).read() != {text!r}: raise check50.Failure('file')")
    return steps


def cpu_seconds(action: Callable[[], object]) -> float:
    before = os.times()
    action()
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check50", type=Path)
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--peer-size", type=int, help="check50 grades only so many; it takes each on its own")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        students = write_class(folder / "class", args.size, args.seed)
        for title, search in (("with the repair search", "true"), ("without it", "false")):
            ours, key = _our_seconds(folder / search, folder / "class", search)
            print(f"grader, {title}: {ours / args.size * 1000:.0f} ms of CPU a submission")
        write_checks(folder / "checks", key.exercises)
        some = students[: args.peer_size]
        theirs = cpu_seconds(lambda: [_check50(args.check50, folder / "checks", student) for student in some])
        print(f"check50: {theirs / len(some) * 1000:.0f} ms of CPU a submission")
        verdicts = [pair for student in some for pair in _verdicts(student, folder / "false" / "graded")]
        print(f"{sum(one == other for one, other in verdicts)} of {len(verdicts)} verdicts on groups agree")


def _our_seconds(folder: Path, work: Path, search: str) -> tuple[float, Key]:
    """With the key built beforehand, as check50's checks are."""
    subprocess.run([GRADER, "new", folder / "week", "--from", ASSIGNMENT], check=True, capture_output=True)
    with (folder / "week" / "assignment.yaml").open("a", encoding="utf-8") as settings:
        settings.write(f"search: {search}\n")
    key = load_key(str(folder / "week"))
    command = [GRADER, "batch", work, "-a", folder / "week", "-o", folder / "graded"]
    return cpu_seconds(lambda: subprocess.run(command, check=True, capture_output=True)), key


def _check50(check50: Path, checks: Path, student: Path) -> None:
    path = os.pathsep.join([str(check50.parent), os.environ["PATH"]])
    command = [check50, "--dev", checks, "-o", "json", "--output-file", student.with_suffix(".json")]
    subprocess.run(command, cwd=student, env=os.environ | {"PATH": path}, capture_output=True, check=False)


def _verdicts(student: Path, graded: Path) -> list[tuple[bool, bool]]:
    theirs = json.loads(student.with_suffix(".json").read_bytes())["results"]
    exercises = json.loads((graded / "students" / student.name / "result.json").read_bytes())["exercises"]
    ours = [group["passed"] for exercise in exercises for group in exercise["groups"]]
    return list(zip(ours, (bool(check["passed"]) for check in theirs), strict=True))


if __name__ == "__main__":
    main()
