"""Find the solution, its modules and data, and the answers among a student's files."""

import posixpath
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from grader.submission import guesses, outline
from grader.submission.choose import Candidate, Source, answer_candidates, best, code_candidates, modules_used
from grader.submission.idle_cells import idle_work
from grader.submission.model import Asked, Files, IdleCell, Submission
from grader.submission.names import (
    ANSWERS,
    NOT_USED,
    SOLUTION,
    Kind,
    split_name,
)
from grader.submission.sources import read_sources
from grader.submission.unread import Progress, unread_work
from grader.submission.wording import about_choice, form_of, missed_files, why_absent, why_ambiguous

CODE: tuple[Kind, ...] = ("code", "notebook")


class Found(Struct, frozen=True):
    """The code of a submission, and the files that it came from."""

    code: Submission
    sources: list[Source] = []
    data_paths: set[str] = set()
    folder: str = ""  # the solution's


def find_work(student: str, files: Files, asked: Asked) -> Submission:
    """What the assignment itself supplied is not taken for the student's work."""
    if files.problem:
        unused = {**dict.fromkeys(files.contents, "the submission could not be read"), **files.left_out}
        why = files.problem
        return Submission(student=student, no_code=why, no_answers=why, unused=unused, problem=why, unread=why)
    unread = dict(files.left_out)
    idle_cells: dict[str, list[IdleCell]] = {}
    code, answers, data = read_sources(files.contents, asked.function_names, unread, idle_cells)
    notes: dict[str, bool] = {}  # each with whether it tells of work that was passed over

    absent = partial(why_absent, kinds=CODE, files=files, unread=unread)
    if asked.names_files:
        found = _named_files(student, code, data, asked, notes, absent)
    else:
        found = _one_solution(student, code, data, asked, notes, absent)
    sheet, no_answers = _answers(answers, found.folder, asked, notes)
    if sheet is None and not no_answers:
        no_answers = why_absent(ANSWERS, ("answers",), files, unread)
    if found.sources:
        notes |= {f"`{path}` was not read: {unread[path]}.": False for path in missed_files(unread, CODE)[:5]}

    if any("get_ipython().getoutput(" in source.text for source in found.sources):
        notes["Shell commands are not run, so a line such as `files = !ls` gives an empty list."] = False

    code_guess, answers_guess = guesses.about_code(found.sources), guesses.about_answers(sheet)
    notes |= {note: True for note in (code_guess, answers_guess) if note}
    used = {source.notebook or source.path for source in [*found.sources, sheet] if source} | found.data_paths
    unused = dict.fromkeys(files.contents, NOT_USED)
    submission = replace(
        found.code,
        answers=sheet.text if sheet else None,
        no_answers=no_answers,
        handed_in=files.contents,
        code_guess=code_guess,
        answers_guess=answers_guess,
        doubt=" ".join(note for note, doubtful in notes.items() if doubtful),
        unused={path: why for path, why in (unused | unread).items() if path not in used},
    )
    idle = idle_work(idle_cells, Progress(asked, submission))
    cause = unread_work(asked, submission, list(dict.fromkeys(idle.values())))
    other_notes = [note for note in notes if note not in (cause or "")]
    by_file = {file: replace(own, idle=idle) for file, own in submission.by_file.items()}
    return replace(submission, idle=idle, unread=cause, notes=other_notes, by_file=by_file)


def _one_solution(
    student: str,
    code: list[Source],
    data: Mapping[str, bytes],
    asked: Asked,
    notes: dict[str, bool],
    absent: Callable[[str], str],
) -> Found:
    main, no_code = _solution(code, asked.function_names, asked.starter.get(SOLUTION, ""), notes)
    if main is None:
        return Found(Submission(student=student, no_code=no_code or absent(SOLUTION)))
    folder = main.folder
    beside = {
        source.path.removeprefix(folder): source
        # Running a notebook writes its files over those of the same name.
        for source in sorted(code, key=lambda source: source.notebook == (main.notebook or main.path))
        if source.path.startswith(folder)
    }
    place = main.path.removeprefix(folder)
    return _found(student, place, beside | {place: main}, data, folder)


def _named_files(
    student: str,
    code: list[Source],
    data: Mapping[str, bytes],
    asked: Asked,
    notes: dict[str, bool],
    absent: Callable[[str], str],
) -> Found:
    from grader.submission import locate

    chosen: dict[str, Source] = {}
    by_file = {}
    for file, candidates in locate.candidates_by_file(code, asked).items():
        leaders = best(candidates) if candidates else []
        name = asked.notebooks.get(file, file)
        if len(leaders) > 1 and leaders[0].work:
            by_file[file] = Submission(student=student, no_code=why_ambiguous(name, leaders))
        elif leaders:
            chosen[file] = leaders[0].source
            notes |= about_choice(chosen[file], _rivals(leaders[0], candidates), posixpath.basename(file))
        else:
            no_code = f"There is no `{name}`. Hand in {form_of(name)} with that name." if code else absent(name)
            by_file[file] = Submission(student=student, no_code=no_code)
    sources: dict[Source, None] = {}
    data_paths: set[str] = set()
    for file, main in chosen.items():
        layout = locate.in_asked_layout(file, chosen, code, asked)
        place = file
        if main.path.endswith(".ipynb"):  # its cells are known by the notebook's name
            place = posixpath.join(posixpath.dirname(file), posixpath.basename(main.path))
        layout[place] = layout.pop(file)
        found = _found(student, place, layout, data, locate.root_of(main.path, file)[0])
        by_file[file] = found.code
        sources |= dict.fromkeys(found.sources)
        data_paths |= found.data_paths
    modules = {path: cells for own in by_file.values() for path, cells in own.modules.items()}
    return Found(Submission(student=student, modules=modules, by_file=by_file), list(sources), data_paths)


def _found(student: str, main: str, layout: dict[str, Source], data: Mapping[str, bytes], folder: str) -> Found:
    """`layout` is all the code that `main` could import, by path from the student's `folder`."""
    modules = modules_used(main, layout)
    sources = list(modules.values())
    data = _data(data, folder, sources)
    code = Submission(
        student=student,
        main=main,
        modules={path: source.cells for path, source in modules.items()},
        data={path.removeprefix(folder): content for path, content in data.items()},
    )
    return Found(code, sources, set(data), folder)


def _solution(
    code: list[Source], names: Sequence[str], starter: str, notes: dict[str, bool]
) -> tuple[Source | None, str]:
    if not code:
        return None, ""
    if len(code) == 1:
        main, rivals = code[0], []
    else:
        candidates = code_candidates(code, names, starter)
        leaders = best(candidates)
        if len(leaders) > 1:
            return None, why_ambiguous(SOLUTION, leaders)
        main = leaders[0].source
        rivals = _rivals(leaders[0], candidates)
    if names:
        notes |= about_choice(main, rivals, SOLUTION)
    return main, ""


def _answers(sheets: list[Source], folder: str, asked: Asked, notes: dict[str, bool]) -> tuple[Source | None, str]:
    if len(sheets) == 1 and "answer" in split_name(sheets[0].path)[0]:
        sheet, rivals = sheets[0], []
    elif sheets and (candidates := answer_candidates(sheets, folder, asked)):
        leaders = best(candidates)
        if len(leaders) > 1 and leaders[0].work:
            return None, why_ambiguous(ANSWERS, leaders)
        sheet, rivals = leaders[0].source, _rivals(leaders[0], candidates)
    else:
        return None, ""
    notes |= about_choice(sheet, rivals, ANSWERS)
    return sheet, ""


def _rivals(chosen: Candidate, candidates: list[Candidate]) -> list[Candidate]:
    """The files passed over that the student may have meant."""
    return [one for one in candidates if not one.work.items() <= chosen.work.items()]


def _data(data: Mapping[str, bytes], folder: str, modules: list[Source]) -> dict[str, bytes]:
    """The files that the code could mean: it names their stem, their extension or a folder of theirs."""
    said = set().union(*(outline.words(module.text.lower()) for module in modules)) if data else set()
    chosen = {}
    for path, content in data.items():
        name = path.removeprefix(folder)
        can_be_saved = len(name.encode()) <= 255 and "\0" not in name
        if path.startswith(folder) and can_be_saved and outline.words(name.lower()) & said:
            chosen[path] = content
    return chosen
