"""What a file's name says about it, and how much of each kind of file is read."""

import posixpath
import re
from codecs import BOM_UTF8
from typing import Literal

from msgspec import Struct

MB = 1_000_000
SOLUTION, ANSWERS = "solution.py", "answers.yaml"

Kind = Literal["code", "answers", "notebook", "archive", "data"]


class Limit(Struct, frozen=True):
    each: int  # bytes
    total: int
    count: int


# Each kind has its own allowance, so that data never crowds out a solution.
LIMITS: dict[Kind, Limit] = {
    "code": Limit(2 * MB, 8 * MB, 300),
    "answers": Limit(1 * MB, 4 * MB, 100),
    "notebook": Limit(100 * MB, 150 * MB, 50),
    "archive": Limit(200 * MB, 250 * MB, 20),
    "data": Limit(10 * MB, 20 * MB, 200),
}

DOCUMENT = "it is a document, not code or answers"
FEEDBACK = "it is earlier feedback"
NOT_USED = "it is not the solution, the answers, or a file that they use"
OTHER_ARCHIVE = "only zip archives are opened"

_KINDS: dict[str, Kind] = {
    "py": "code",
    "pyw": "code",
    "yaml": "answers",
    "yml": "answers",
    "ipynb": "notebook",
    "zip": "archive",
}
_DOCUMENTS = {
    *("pdf", "xps", "html", "htm", "mht", "mhtml", "webarchive"),
    *("doc", "docx", "docm", "odt", "rtf", "pages", "ppt", "pptx", "mp4", "mov"),
}
# How a document starts, whatever its name.
_SIGNATURES = {
    b"{\\rtf": "rich text (RTF)",
    b"pk\x03\x04": "a Word document or another packed file",
    b"\xd0\xcf\x11\xe0": "a Word document or another Office file",
    b"%pdf-": "a PDF",
    b"<!doctype html": "a web page",
    b"<html": "a web page",
}
_OTHER_ARCHIVES = {"rar", "7z", "tar", "tgz"}
_TOOL_FOLDERS = {"__pycache__", "__MACOSX", "node_modules", "site-packages", "conda-meta"}
_ENVIRONMENT_FOLDERS = {"bin", "lib", "lib64", "include", "scripts", "share", "etc", "library", "dlls"}
LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "$recycle.bin"}
ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}


def split_name(path: str) -> tuple[str, str]:
    """The stem and extension in lower case, without what a browser or Notepad added: `a.py.txt`."""
    stem, extension = posixpath.splitext(posixpath.basename(path).lower().strip())
    inner_stem, inner = posixpath.splitext(stem)
    if inner[1:] in _KINDS and extension in (".txt", ".json", inner):
        stem, extension = inner_stem, inner
    return stem.strip(), extension[1:]


def kind_of(path: str) -> Kind:
    stem, extension = split_name(path)
    if extension in ("txt", "json", "") and "answer" in stem:
        return "answers"
    return _KINDS.get(extension, "data")


def why_not_text(content: bytes) -> str | None:
    """Renaming a document to `solution.py` does not make it plain text."""
    start = content[:100].removeprefix(BOM_UTF8).lstrip().lower()
    for signature, what in _SIGNATURES.items():
        if start.startswith(signature):
            return f"it is {what}, not plain text"
    return None


def is_litter(path: str) -> bool:
    """Whether a system or a tool put it there."""
    return any(re.match(r"\.+[^.]|~\$", name) or name.lower() in LITTER for name in path.split("/"))


def why_skip_folder(name: str, in_environment: bool) -> str | None:
    """A project can be its own virtual environment, so only the environment's folders are skipped."""
    if name.startswith("."):
        return "it is a hidden folder"
    if name in _TOOL_FOLDERS or (in_environment and name.lower() in _ENVIRONMENT_FOLDERS):
        return "a tool made it"
    return None


def why_skip_file(name: str) -> str | None:
    extension = split_name(name)[1]
    if name.startswith("."):
        return "it is a hidden file"
    if name in ("report.html", "result.json"):
        return FEEDBACK
    if name in ("pyvenv.cfg", "Thumbs.db", "desktop.ini") or name.endswith((".pyc", "~")):
        return "a tool made it"
    if extension in _DOCUMENTS:
        return DOCUMENT
    if extension in _OTHER_ARCHIVES or name.lower().endswith(".tar.gz"):
        return OTHER_ARCHIVE
    return None


def safe_path(name: str) -> str | None:
    """`name` as a relative POSIX path; None if it leads out of its folder."""
    parts = name.replace("\\", "/").split("/")
    parts_kept = [part for part in parts if part not in ("", ".")]
    if ".." in parts or (not parts[0] and parts_kept) or any(part[1:2] == ":" for part in parts_kept[:1]):
        return None
    return "/".join(parts_kept)
