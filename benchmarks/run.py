"""Times the grader beside gradescope-utils and plain pytest: `python benchmarks/run.py [SCENARIO...]`."""

import argparse
import itertools
import json
import os
import random
import shutil
import statistics
import tempfile
import warnings
from functools import partial
from pathlib import Path

import classes
import interfaces
import peers
from timing import GRADER, cpu_and_wall, interleaved, peak_megabytes, run, seconds

from grader.assignments import load_key


class Bench:
    def __init__(self, folder: Path, args: argparse.Namespace) -> None:
        self.size, self.rounds, self.workers, self.seed = args.size, args.rounds, args.workers, args.seed
        self._folders = (folder / str(number) for number in itertools.count())
        self.forty = classes.write_assignment(self.fresh(), self.seed, ["numpy"])
        self.forty_unsearched = classes.write_assignment(self.fresh(), self.seed, ["numpy"], search=False)

    def fresh(self) -> Path:
        return next(self._folders)

    def batch(self, work: Path, assignment: str, output: Path | None = None) -> list[object]:
        """With a new output folder, no earlier result can count."""
        return [GRADER, "batch", work, "-a", assignment, "-o", output or self.fresh(), "-j", self.workers]

    def against_gradescope(self, label: str, assignment: str, make: classes.Solution = classes.solution) -> None:
        key, output = load_key(assignment), self.fresh()
        work = classes.write_class(self.fresh(), self.size, self.seed, assignment, make)
        students = sorted(shutil.copytree(work, self.fresh()).iterdir())
        theirs = partial(peers.gradescope, peers.write_tests(self.fresh(), key), students, self.workers)
        run(*self.batch(work, assignment, output))
        theirs()
        compared = sum(_agree(output / "students" / s.name, peers.gradescope_verdicts(s)) for s in students)

        def mine() -> None:
            run(*self.batch(work, assignment))

        before, peer, after = interleaved(self.rounds, mine, theirs, mine)  # ours is short, and so less steady
        ours = (before + after) / 2
        own, each = peers.own_seconds(key, students) * 1000, 1000 / self.size
        print(
            f"{label}: {peer / ours:.1f}x as fast as gradescope-utils "
            f"({ours * each:.1f} against {peer * each:.1f} ms a submission; {compared} verdicts agree). "
            f"Of a worker's {ours * each * self.workers:.1f} ms, the student's code alone needs {own:.1f}."
        )

    def forty_cases(self) -> None:
        self.against_gradescope("40 cases, search: false", self.forty_unsearched)
        self.against_gradescope("the same, no function shared", self.forty_unsearched, classes.with_no_function_shared)
        self.against_gradescope("40 cases, the defaults", self.forty)
        self.against_gradescope("the same, half with an undeclared fault", self.forty, classes.with_half_slipping)

    def bundled(self) -> None:
        self.against_gradescope("decision-trees", "decision-trees")

    def pandas(self) -> None:
        assignment = classes.write_assignment(self.fresh(), self.seed, ["numpy", "pandas"])
        imports = "import pandas as pd"
        self.against_gradescope("half import pandas", assignment, classes.with_half_importing(imports))
        computing = classes.with_half_importing(imports, classes.WITH_PANDAS)
        self.against_gradescope("half compute with pandas", assignment, computing)

    def without_fork(self) -> None:
        """As on macOS and Windows: a new interpreter for each submission, which is what the peer has too."""
        for label, assignment in (("40 cases", self.forty), ("decision-trees", "decision-trees")):
            work = classes.write_class(self.fresh(), self.size, self.seed, assignment)
            students = sorted(shutil.copytree(work, self.fresh()).iterdir())
            tests = peers.write_tests(self.fresh(), load_key(assignment))
            theirs = partial(peers.gradescope, tests, students, self.workers)

            def mine(work: Path = work, assignment: str = assignment) -> None:
                run(*self.batch(work, assignment), "--unconfined", GRADER_RUNNER="subprocess")

            mine()  # for the control run and the probe, which are then remembered
            rounds = [(*cpu_and_wall(mine), *cpu_and_wall(theirs)) for _ in range(self.rounds)]
            cpu, wall, peer_cpu, peer_wall = (
                statistics.median(column) * 1000 / self.size for column in zip(*rounds, strict=True)
            )
            print(
                f"without fork, {label}: {cpu / peer_cpu:.2f} of gradescope-utils' CPU time ({cpu:.0f} against "
                f"{peer_cpu:.0f} ms a submission), {wall / peer_wall:.2f} of its wall time ({wall:.0f} against "
                f"{peer_wall:.0f} ms)"
            )

    def cold(self) -> None:
        assignments = {
            "40 cases, search: false": self.forty_unsearched,
            "40 cases, the defaults": self.forty,
            "decision-trees": "decision-trees",
        }
        for label, assignment in assignments.items():
            tests = peers.write_tests(self.fresh(), load_key(assignment))
            students = sorted(classes.write_class(self.fresh(), 20, self.seed, assignment).iterdir())
            by_verdict = {peers.plain_pytest(tests, student): student for student in students}
            for right, student in sorted(by_verdict.items(), reverse=True):
                output = self.fresh()
                check = partial(run, GRADER, "check", student, "-a", assignment, "-o", output)
                check()
                exercises = json.loads((output / "result.json").read_bytes())["exercises"]
                assert right == all(group["passed"] for each in exercises for group in each["groups"])
                ours, peer = interleaved(7 * self.rounds, check, partial(peers.plain_pytest, tests, student))
                print(
                    f"cold check, {label}, {'right' if right else 'wrong'} work: {ours / peer:.2f} of plain "
                    f"pytest's time ({ours * 1000:.0f} against {peer * 1000:.0f} ms)"
                )
        (first,) = interleaved(self.rounds, lambda: check(GRADER_CACHE=str(self.fresh())))
        print(f"first check of decision-trees, with the key to build: {first:.2f} s")

    def scale(self) -> None:
        for size in (self.size, 10 * self.size):
            work = classes.write_class(self.fresh(), size, self.seed, self.forty)
            command = self.batch(work, self.forty)
            first, second = (seconds(partial(run, *command)) for _ in range(2))
            print(
                f"{size} submissions: {first / size * 1000:.1f} ms each, "
                f"{peak_megabytes(*self.batch(work, self.forty)):.0f} MB at the peak; "
                f"a second run takes {second / first:.2f} of the first"
            )

    def hang(self) -> None:
        work = classes.write_class(self.fresh(), self.size, self.seed, "decision-trees")
        usual = seconds(partial(run, *self.batch(work, "decision-trees")))
        names = load_key("decision-trees").function_names
        hanging = "".join(f"def {name}(*_):\n    while True: pass\n{name}()\n" for name in names)
        (work / "a-hang.py").write_text(hanging, encoding="utf-8")
        alone = seconds(partial(run, GRADER, "check", work / "a-hang.py", "-a", "decision-trees", "-o", self.fresh()))
        both = seconds(partial(run, *self.batch(work, "decision-trees")))
        print(f"hanging everywhere: {alone:.1f} s alone; the class takes {usual:.1f} s without it, {both:.1f} s with")

    def interfaces(self) -> None:
        interfaces.report(self.fresh, self.seed)


def _agree(folder: Path, theirs: dict[str, bool]) -> int:
    """How many verdicts were compared. The peer charges a carried fault again, so those are left out."""
    exercises = json.loads((folder / "result.json").read_bytes())["exercises"]
    ours = {
        f"{exercise['id']}/{number}": group["passed"]
        for exercise in exercises
        if not exercise["carried"]
        for number, group in enumerate(exercise["groups"])
    }
    if differing := [name for name, passed in ours.items() if theirs[name] != passed]:
        raise SystemExit(f"the verdicts on {folder.name} differ: {differing}")
    return len(ours)


def main() -> None:
    scenarios = ["forty_cases", "bundled", "pandas", "without_fork", "cold", "scale", "hang", "interfaces"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=", ".join(scenarios))
    parser.add_argument("--size", type=int, default=400)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    args = parser.parse_args()
    if unknown := set(args.scenarios) - set(scenarios):
        parser.error(f"unknown scenario: {', '.join(unknown)}")
    print(f"seed {args.seed}, {args.workers} workers, {args.size} submissions")
    warnings.simplefilter("ignore", RuntimeWarning)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GRADER_CACHE"] = peers.ENVIRONMENT["GRADER_CACHE"] = os.path.join(folder, "cache")
        bench = Bench(Path(folder), args)
        for scenario in args.scenarios or scenarios:
            getattr(bench, scenario)()


if __name__ == "__main__":
    main()
