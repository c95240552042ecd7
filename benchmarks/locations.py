"""How often a single slip in a bundled right sample is named, or located on the statement that holds it.

    python benchmarks/locations.py [--sample 40] [--seed 0] [--bare] [--verbose]

Only mutants that lose points count. A name is taken as false if the mutant does not get it again with other
hidden cases; --verbose lists each name beside its slip, for a person to judge.

A mutant has `pass` in the place of a statement that it drops, which a student's code seldom has. --bare takes only
such mutants, and removes the `pass` where Python allows. The line before or after the gap then counts as its place.
"""

import argparse
import ast
import os
import random
from collections import Counter
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace
from repairs import grade_each

from grader.assignments import load_key
from grader.diagnosis.mutants import mutants

EXERCISES = Path(__file__).parent.parent / "exercises"
RIGHT_SAMPLES = [("decision-trees", "perfect"), ("decision-trees", "untidy-but-right"), ("tree-pruning", "perfect")]


def code_key(assignment, secret):
    os.environ["GRADER_SECRET"] = secret
    key = load_key(assignment)
    return replace(key, exercises=[exercise for exercise in key.exercises if exercise.needs])


def without_pass(mutants):
    for mutant in mutants:
        lines = mutant.source.split("\n")
        if lines[mutant.line - 1].strip() == "pass":
            lines[mutant.line - 1] = ""
            with suppress(SyntaxError):
                ast.parse("\n".join(lines))
                yield replace(mutant, source="\n".join(lines))


def statement_lines(mutant):
    """Of a statement with a block, only the heading's."""
    if not mutant.source.split("\n")[mutant.line - 1]:
        return (mutant.line - 1, mutant.line + 1)
    statements = [node for node in ast.walk(ast.parse(mutant.source)) if isinstance(node, ast.stmt)]
    holding = [node for node in statements if node.lineno <= mutant.line <= node.end_lineno]
    inner = max(holding, key=lambda node: node.lineno)
    last = inner.body[0].lineno - 1 if hasattr(inner, "body") else inner.end_lineno
    return range(inner.lineno, max(last, mutant.line) + 1)


def names_in(result):
    return {mistake for exercise in result.exercises for mistake in exercise.mistakes}


def marked_in(result):
    return {pointer.source.marked for exercise in result.exercises for pointer in exercise.look_at}


def verdict(mutant, result):
    if names_in(result):
        return "named"
    if not marked_in(result):
        return "not found"
    return "located" if marked_in(result).intersection(statement_lines(mutant)) else "elsewhere"


def measure(assignment, sample, options):
    every = list(mutants((EXERCISES / assignment / "samples" / sample / "solution.py").read_text(encoding="utf-8")))
    if options.bare:
        every = list(without_pass(every))
    chosen = random.Random(options.seed).sample(every, min(options.sample, len(every)))
    results, seconds = grade_each(code_key(assignment, "one"), [mutant.source for mutant in chosen])
    losing = {mutant: result for mutant, result in zip(chosen, results, strict=True) if result.lost_points}
    named = [mutant for mutant, result in losing.items() if names_in(result)]
    again, _ = grade_each(replace(code_key(assignment, "other"), search=False), [mutant.source for mutant in named])
    false = [each for each, result in zip(named, again, strict=True) if names_in(result) != names_in(losing[each])]
    verdicts = Counter(verdict(mutant, result) for mutant, result in losing.items())
    for mutant, result in losing.items():
        if options.verbose and verdict(mutant, result) != "located":
            told = sorted(names_in(result) or marked_in(result))
            outcome = "falsely named" if mutant in false else verdict(mutant, result)
            print(f"  {outcome} {told}: line {mutant.line}, {mutant.change}")
    found = verdicts["named"] + verdicts["located"]
    print(
        f"{assignment}/{sample}: {found}/{len(losing)} named or located ({found / len(losing):.0%});"
        f" {dict(verdicts)}; {len(false)} false names; CPU {seconds:.2f} s each",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sample", type=int, default=40, help="so many mutants of each, the same each time")
    parser.add_argument("--only", type=int, nargs="+", default=range(len(RIGHT_SAMPLES)), help="samples, by position")
    parser.add_argument("--seed", type=int, default=0, help="another one gives other mutants")
    parser.add_argument("--bare", action="store_true", help="only dropped statements, with no `pass` left")
    parser.add_argument("--verbose", action="store_true")
    options = parser.parse_args()
    for position in options.only:
        measure(*RIGHT_SAMPLES[position], options)


if __name__ == "__main__":
    main()
