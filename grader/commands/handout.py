"""`grader handout`: make what students or a platform need."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from grader.assignments import load_key, unpack
from grader.errors import Exit, UsageError
from grader.key.model import Key
from grader.key.store import pack
from grader.platforms import handouts
from grader.platforms.engine import Wheel, build_wheel
from grader.platforms.output import write_handout

# For each audience: what makes its files, and what the instructor does next.
KINDS: dict[str, tuple[Callable[[Key, Wheel], dict[str, bytes]], str]] = {
    "student": (handouts.student, "Give students the whole folder, with its hidden .grader, or {notebooks} alone."),
    "github": (handouts.github, "Push the folder to a new repository, and mark that as a template."),
    "classroom50": (
        handouts.classroom50,
        "Push template/ to a new template repository, and copy autograders/{id} to "
        "CLASSROOM/autograders/SLUG in your classroom50 repository.",
    ),
    "gradescope": (
        handouts.gradescope,
        "Upload autograder.zip to Gradescope. Keep it from students: it holds the hidden cases.",
    ),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-a", "--assignment", required=True, help="a bundled assignment's id, or a folder")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="DIR", help="the folder to write")
    parser.add_argument("--for", dest="kind", choices=KINDS, default="student", help="default: student")
    parser.add_argument(
        "--visibility", choices=handouts.VISIBILITIES, help="when Gradescope shows students their results"
    )


def run(args: argparse.Namespace) -> int:
    key = unpack(pack(load_key(args.assignment)))  # the same bytes, whether just built or from the cache
    folder: Path = args.output
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. Give -o a folder.")
    if args.kind != "gradescope":
        _refuse_private_folder(key, folder)
    make, next_step = KINDS[args.kind]
    if args.visibility:
        if args.kind != "gradescope":
            raise UsageError("--visibility is Gradescope's setting. Add --for gradescope.")
        make = partial(handouts.gradescope, visibility=args.visibility)
    files = make(key, build_wheel(key.requirements))
    kept = write_handout(folder, f"{key.id} for {args.kind}", files)
    print(f"Wrote the handout to {folder}.")
    if kept:
        print(f"Left as edited, so look before you hand it out: {', '.join(kept)}")
    notebooks = [name for name in files if name.endswith(".ipynb") and name not in key.files]
    print(next_step.format(id=key.id, notebooks=" and ".join(notebooks)))
    return Exit.OK


def _refuse_private_folder(key: Key, folder: Path) -> None:
    inside = folder.resolve()
    for source in key.sources:
        if Path(source).resolve().is_relative_to(inside):
            raise UsageError(f"{folder} goes to students, but it holds {source}. Choose an empty folder.")
