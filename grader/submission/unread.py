"""Decide whether a student handed in work that was not read. A grade without it is never final."""

from grader.key.model import Key, WrittenKey
from grader.submission.model import Submission
from grader.submission.names import OTHER_ARCHIVE, is_litter, kind_of, split_name

# Why a file was left out, where the download or this machine may be to blame.
DAMAGE = ("its archive is damaged", "it could not be opened")


def unread_work(key: Key, submission: Submission) -> str | None:
    """The cause, if some of the work may not have been read."""
    damage = (f"`{path}` was not read: {why}." for path, why in submission.unused.items() if why.startswith(DAMAGE))
    return submission.problem or next(damage, None) or _passed_over(key, submission)


def _passed_over(key: Key, submission: Submission) -> str | None:
    """Why the code or the answers count as missing, if a file that may hold them was handed in."""
    unused = {path: why for path, why in submission.unused.items() if not is_litter(path)}
    packed = any(why == OTHER_ARCHIVE or kind_of(path) == "archive" for path, why in unused.items())
    code = any(kind_of(path) in ("code", "notebook") for path in unused)
    if key.function_names and submission.main is None and (code or packed):
        return submission.no_code
    # By name, since not every YAML file is meant as answers, and some answers come as a document.
    answers = any("answer" in split_name(path)[0] for path in unused)
    if (
        any(isinstance(task, WrittenKey) for task in key.exercises)
        and submission.answers is None
        and (answers or packed)
    ):
        return submission.no_answers
    return None
