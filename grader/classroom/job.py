"""One student's turn, in a worker, and how the result that pytest then reports is published."""

import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.deadlines.lateness import charge
from grader.classroom.downloads.listing import read_member
from grader.classroom.downloads.students import Student
from grader.classroom.grades import ExerciseScore, Particulars, Published, Scores
from grader.classroom.handed_in import keep_handed_in
from grader.classroom.marks.model import TOTAL, Graded, Mark, Subject, Work, short_hash
from grader.classroom.marks.standing import apply_marks, standing
from grader.classroom.marks.work import work_hashes
from grader.classroom.output import StudentFiles
from grader.disk import remove_drafts, replace_file
from grader.key.model import Key
from grader.results.misread import misread_work
from grader.results.model import Result
from grader.sandbox.wire import ACTS
from grader.submission.files import Reader
from grader.submission.listing import Entry, Listing, Unreadable, file_entry, list_entries, list_folder
from grader.submission.model import Files, Submission
from grader.submission.names import is_litter

if TYPE_CHECKING:
    from grader.harness.jobs import Done

NO_ANSWERS = msgspec.Raw(msgspec.msgpack.encode({}))
ANSWER_SHOWN = 4000  # characters; a spreadsheet's cell holds 32,767
MESSAGE_SHOWN = 200
UNUSED_SHOWN = 200
UPLOAD_HASHED = 20 << 20  # bytes of each file; the rest counts by its size


class Saved(Published, frozen=True, kw_only=True):
    """The record with the unmarked result, so that a new mark needs no new grading."""

    result: Result
    fingerprinted: msgspec.Raw = NO_ANSWERS  # packed, to compare with others' work


class Job(Struct, frozen=True):
    student: Student
    files: StudentFiles
    stamp: str
    marks: list[Mark]
    particulars: Particulars

    def __call__(self, key: Key, grade: Callable[[Submission], Result]) -> "Done":
        from grader.assignments import read_submission
        from grader.classroom.similarity.answers import answers_of
        from grader.harness.jobs import Done

        files = read_files(self.student)
        submission = read_submission(self.student.id, files, key)
        result = grade(submission)
        if result.score is None:
            return Done(result)  # never recorded, so that the next run tries again
        keep_handed_in(self.files, files, submission, result.files_to_judge)
        work = self._work(key, files, submission, result)
        answers = msgspec.Raw(msgspec.msgpack.encode(answers_of(key, submission, result)))
        write = partial(
            publish, files=self.files, work=work, marks=self.marks, particulars=self.particulars, fingerprinted=answers
        )
        return Done(result, write)

    def _work(self, key: Key, files: Files, submission: Submission, result: Result) -> Work:
        digest, student = digest_of(files), self.student.id
        problem = submission.unread or misread_work(submission, result)
        upload = _upload_hash(self.student) if problem else short_hash(digest[:32])
        hashes = work_hashes(key, submission, result, upload, unread=bool(problem))
        answers = [
            (Subject(student, exercise.id, part.name, hashes[f"{exercise.id}/{part.name}"]), part.answer)
            for exercise in result.exercises
            for part in exercise.parts
            if part.status == "pending" and exercise.pending
        ]
        judged = result.files_to_judge & files.contents.keys()
        unused = [(path, why) for path, why in (files.left_out | submission.unused).items() if path not in judged]
        if len(unused) > UNUSED_SHOWN:
            unused[UNUSED_SHOWN:] = [("…", f"{len(unused) - UNUSED_SHOWN} more files play no part")]
        return Work(
            student=student,
            stamp=self.stamp,
            digest=digest,
            checksum="" if problem else self.student.checksum,
            graded=Graded(student, hashes, [subject.question for subject, _ in answers], digest[:10]),
            answers=[(subject, _cut(answer, ANSWER_SHOWN)) for subject, answer in answers],
            unused=dict(unused),
            problem=problem,
            doubt=submission.doubt,
        )


def read_files(student: Student) -> Files:
    """Under the same rules and limits as `grader check`, and nothing is read that they leave out."""
    if student.problem:
        return Files({}, problem=student.problem)
    listing, loose = Listing(), []
    for name, entry in student.files:
        if entry.members is not None:
            for member in entry.members:
                path = "/".join(filter(None, (name, member.path)))
                loose.append(Entry(path, member.size, partial(read_member, entry.path, member)))
        elif entry.is_folder:
            folder, above = list_folder(Path(entry.path)), name and f"{name}/"
            listing.entries.extend(replace(file, path=above + file.path) for file in folder.entries)
            listing.left_out.update((above + path, why) for path, why in folder.left_out.items())
        else:
            loose.append(file_entry(name.replace(":", "_"), entry.path, os.path.getsize(entry.path)))
    try:
        rest = list_entries(loose)
    except Unreadable as error:
        return Files({}, problem=f"The submission was not read: {error}.")
    return Reader().files(Listing(listing.entries + rest.entries, listing.left_out | rest.left_out))


def digest_of(files: Files) -> str:
    """It starts with a hash of the contents alone: an override outlives a stray file that is left out."""
    contents = sha256()
    for path, data in files.contents.items():
        contents.update(f"{path!r} {len(data)} ".encode())
        contents.update(data)
    rest = sha256(repr((sorted(files.left_out.items()), files.problem)).encode())
    return contents.hexdigest()[:32] + rest.hexdigest()[:16]


def _upload_hash(student: Student) -> str:
    """Of all that was handed in, read or not: it tells one unreadable upload from the next."""
    checksums = []
    for name, entry in student.files:
        if entry.members is not None:
            checksums += [(member.size, member.crc) for member in entry.members if not is_litter(member.path)]
            continue
        top = Path(entry.path)
        for path in top.rglob("*") if entry.is_folder else [top]:
            below = path.relative_to(top).as_posix() if entry.is_folder else name
            with suppress(OSError):
                if path.is_file() and not path.is_symlink() and not is_litter(below):
                    with open(path, "rb") as file:
                        checksums.append((path.stat().st_size, zlib.crc32(file.read(UPLOAD_HASHED))))
    return short_hash(repr(sorted(checksums)))


def is_unchanged(student: Student, work: Work) -> bool:
    if work.problem and work.graded.hashes[TOTAL] != _upload_hash(student):
        return False
    if work.checksum and work.checksum == student.checksum:
        return True
    return work.digest == digest_of(read_files(student))


def as_published(result: Result, applied: list[Mark], particulars: Particulars) -> Result:
    """With its marks, then any late penalty, under the student's name."""
    if result.score is not None:
        result = charge(apply_marks(result, applied), particulars.penalty)
    return replace(result, name=particulars.name) if particulars.name else result


def publish(
    key: Key,
    files: StudentFiles,
    work: Work,
    result: Result,
    marks: list[Mark],
    particulars: Particulars,
    fingerprinted: msgspec.Raw,
) -> Published:
    """Write a student's report, and then the record which says that it stands."""
    applied = standing(key, marks, work.graded.hashes).applied
    marked = as_published(result, applied, particulars)
    write_unrecorded(key, files, marked)
    scores = scores_of(marked)
    saved = Saved(work, applied, scores, particulars, result=result, fingerprinted=fingerprinted)
    replace_file(files.record, msgspec.msgpack.encode(saved))
    return Published(work, applied, scores, particulars)


def republish(key: Key, files: StudentFiles, saved: Saved, marks: list[Mark], particulars: Particulars) -> Published:
    """With other marks or particulars. A kill must not cost the record, so here a missing result.json tells of one."""
    from grader.report.html import write_report

    applied = standing(key, marks, saved.work.graded.hashes).applied
    marked = as_published(saved.result, applied, particulars)
    saved = replace(saved, marks=applied, scores=scores_of(marked), particulars=particulars)
    Path(files.folder, "result.json").unlink(missing_ok=True)
    replace_file(files.record, msgspec.msgpack.encode(saved))
    write_report(key, marked, Path(files.folder))
    return saved


def write_unrecorded(key: Key, files: StudentFiles, result: Result) -> None:
    from grader.report.html import write_report

    Path(files.record).unlink(missing_ok=True)
    folder = Path(files.folder)
    if folder.is_dir():
        remove_drafts(folder)
    write_report(key, result, folder)


def scores_of(result: Result) -> Scores:
    exercises = []
    for each in result.exercises:
        message = _cut(each.message, MESSAGE_SHOWN) if each.fingerprint or each.score is None else ""
        mistakes = tuple(each.mistakes)
        edit, likeness = (each.repair.edit, each.repair.likeness) if each.repair else ("", "")
        exercises.append(
            ExerciseScore(each.id, each.score, each.status, mistakes, each.fingerprint, message, edit, likeness)
        )
    late_penalty = sum(abs(change.points) for change in result.adjustments if change.late)
    ran_unconfined = result.score is not None and not set(result.refused).issuperset(ACTS)
    return Scores(result.score, result.pending, exercises, late_penalty, ran_unconfined)


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + "… (the report has the rest)"
