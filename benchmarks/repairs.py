"""How many real wrong programs the repair search mends, how well, and at what cost.

    python benchmarks/repairs.py DATA [--sample 100] [--questions 1 2 3]

DATA is the folder `data` from data.zip in githubhuyang/refactory (Hu et al., ASE 2019). The practice
cases are a question's own and a few generated ones. A program counts as mended when one of its first
proposals also passes hidden generated cases, and that repair is then tried on 200 fresh inputs.
Each program runs in a process of its own, with limits, in an empty folder. Needs `fork`.
"""

import argparse
import ast
import itertools
import json
import os
import pickle
import random
import resource
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from grader.diagnosis.repair import Module, Program, Source, search
from grader.diagnosis.repair.guards import GUARDS, compile_guarded
from grader.diagnosis.repair.meter import FILE_PREFIX, measure
from grader.diagnosis.repair.stubs import does_work

GENERATED_PRACTICE, HIDDEN, FRESH = 12, 40, 200
MOST_PROPOSALS = 5
MONTHS = ["January", "February", "May", "June", "July"]


def sorted_search(rng):
    numbers = sorted(rng.sample(range(-10, 15), rng.randint(0, 6)))
    return "search", (rng.randint(-12, 16), rng.choice([list, tuple])(numbers))


def birthdays(rng):
    days = ["1", "2", "10", "14", "15", "16"]
    dates = tuple(rng.sample(list(itertools.product(MONTHS, days)), rng.randint(1, 7)))
    name = rng.choice(["unique_day", "unique_month", "contains_unique_day"])
    return name, (rng.choice(days if name == "unique_day" else MONTHS), dates)


def duplicates(rng):
    return "remove_extras", ([rng.randint(0, 6) for _ in range(rng.randint(0, 8))],)


GENERATORS = {1: sorted_search, 2: birthdays, 3: duplicates}


class Question:
    def __init__(self, data, number):
        self.folder = data / f"question_{number}"
        shared = self.folder / "code" / "global.py"
        self.given = shared.read_text(encoding="utf-8") if shared.exists() else ""
        self.reference = self.load((self.folder / "code/reference/reference.py").read_text(encoding="utf-8"))
        rng = random.Random(number)

        def generated(count):
            return [self.case(*GENERATORS[number](rng)) for _ in range(count)]

        listed = [self.listed(path) for path in sorted(self.folder.glob("ans/input_*"))]
        self.practice = listed + generated(GENERATED_PRACTICE)
        self.hidden, self.fresh = generated(HIDDEN), generated(FRESH)
        self.asked = {name for name, _, _ in listed}

    def load(self, text):
        namespace = dict(GUARDS)
        exec(self.given, namespace)
        measure(lambda: exec(compile_guarded(text, f"{FILE_PREFIX}whole>", 0), namespace), 20_000)
        return namespace

    def listed(self, path):
        name, _, arguments = path.read_text(encoding="utf-8").strip().partition("(")
        return self.case(name, eval(f"({arguments[:-1]},)", self.reference))

    def case(self, name, arguments):
        return name, pickle.dumps(arguments), self.reference[name](*arguments)

    def passes(self, text, cases):
        namespace = self.load(text)
        return all(measure(lambda case=case: is_right(namespace, case), 20_000).right for case in cases)


def is_right(namespace, case):
    name, arguments, answer = case
    result = namespace[name](*pickle.loads(arguments))
    return type(result) is type(answer) and result == answer


def mend(question, text):
    """What became of one program. Its cost includes the confirming of proposals."""
    written = {node.name for node in ast.parse(text).body if isinstance(node, ast.FunctionDef) and does_work(node.body)}
    outcome = {"attempted": question.asked <= written}
    start = time.process_time()
    namespace = question.load(text)
    program = Program([Module((Source("solution.py", text),), namespace)], question.asked)
    proposals = search(program, len(question.practice), lambda i: is_right(namespace, question.practice[i]))
    repair = None
    for proposal in itertools.islice(proposals, MOST_PROPOSALS):
        if not proposal.complete:
            outcome["partly"] = True
        elif question.passes(proposal.sources[0].text, question.practice + question.hidden):
            repair = proposal
            break
    outcome["seconds"] = time.process_time() - start
    if repair:
        outcome |= {"mended": True, f"{len(repair.changes)} edits": True}
        outcome["right"] = question.passes(repair.sources[0].text, question.fresh)
    return outcome


def apart(question, path):
    reading, writing = os.pipe()
    with tempfile.TemporaryDirectory() as folder:
        child = os.fork()
        if child == 0:
            try:
                text = path.read_text(encoding="utf-8")
                os.chdir(folder)
                for stream in range(3):
                    os.dup2(os.open(os.devnull, os.O_RDWR), stream)
                for limit, most in {"CPU": 10, "AS": 2**30, "FSIZE": 0, "NPROC": 0, "CORE": 0}.items():
                    resource.setrlimit(getattr(resource, f"RLIMIT_{limit}"), (most, most))
                os.write(writing, json.dumps(mend(question, text)).encode())
            finally:
                os._exit(0)
        os.close(writing)
        with open(reading, "rb") as pipe:
            answer = pipe.read()
        usage = os.wait4(child, 0)[2]
    return json.loads(answer) if answer else {"died": True, "seconds": usage.ru_utime + usage.ru_stime}


def report(title, outcomes):
    total = Counter()
    for outcome in outcomes:
        total.update(outcome)
    count, mended = len(outcomes), total["mended"]
    print(
        f"{title}: {mended}/{count} mended ({mended / count:.0%});"
        f" {count - total['attempted']} leave a function unwritten;"
        f" by 1, 2, 3 edits: {total['1 edits']}, {total['2 edits']}, {total['3 edits']};"
        f" right on fresh inputs {total['right'] / max(mended, 1):.1%};"
        f" partly mended {total['partly']}; died {total['died']};"
        f" CPU {total['seconds'] / count:.3f} s each, at most {max(each['seconds'] for each in outcomes):.2f} s"
    )
    sys.stdout.flush()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sample", type=int, help="so many programs of each question, the same each time")
    parser.add_argument("--questions", type=int, nargs="+", choices=GENERATORS, default=list(GENERATORS))
    parser.add_argument("--unmended", action="store_true", help="name the programs that are not mended")
    options = parser.parse_args()
    everything = []
    for number in options.questions:
        question = Question(options.data.resolve(), number)
        paths = sorted(question.folder.glob("code/wrong/*.py"))
        random.Random(0).shuffle(paths)
        outcomes = {path: apart(question, path) for path in paths[: options.sample]}
        if options.unmended:
            for path, outcome in outcomes.items():
                if not outcome.get("mended"):
                    print(path, outcome)
        report(f"Question {number}", list(outcomes.values()))
        everything += outcomes.values()
    report("All", everything)


if __name__ == "__main__":
    main()
