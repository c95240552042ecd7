"""What a kind is given to grade: one submission, with a sandbox that is ready for it."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from grader.decoding import decode_source
from grader.disk import cache_folder
from grader.key.model import ExerciseKey, Key
from grader.results.model import ExerciseResult
from grader.sandbox.backends.base import Runner
from grader.sandbox.pool import Sandboxes
from grader.sandbox.wire import FILE_SIZE, Cell, Load, Setup
from grader.submission.model import Submission
from grader.submission.outline import unix_lines

_DRAWS = r"\.(plot|hist|boxplot)|seaborn|pylab"
_TO_FOLDER = r"parent|dirname|with_name|path\.split"


class Attempt(Struct, frozen=True, kw_only=True):
    key: Key
    submission: Submission
    reveal: bool  # whether results may show hidden cases and right answers
    pool: Sandboxes
    runner: Runner  # starts confined children, with the packages that the submission imports
    load: Load  # the request that has a child load the student's code
    earlier: Mapping[str, ExerciseResult] = {}  # of the exercises that are graded already, by id
    known_hangs: int = 0  # top-level statements that hung before this code was mended

    @property
    def files(self) -> dict[str, bytes]:
        """For a child's working folder."""
        return {**self.own_files, **self.key.files}

    @property
    def own_files(self) -> dict[str, bytes]:
        """The student's data, and those of their modules that may read themselves: each file slows a child's start."""
        modules = self.submission.modules
        texts = {path: "\n".join(cell.text for cell in modules[path]) for path in modules if path.endswith(".py")}
        sources = {path: text.encode(errors="replace") for path, text in texts.items() if _reads_itself(path, text)}
        return sources | self.submission.data


class Sandbox:
    """Where the submissions for `exercises` run. No child can read `secrets`, or the key's own sources."""

    def __init__(
        self,
        key: Key,
        exercises: Sequence[ExerciseKey],
        user: int | None = None,
        secrets: Iterable[str | os.PathLike[str]] = (),
    ) -> None:
        self._key = key
        self._allowed = sorted({module for modules in key.packages.values() for module in modules})
        sources = {name: decode_source(content).text for name, content in key.files.items() if name.endswith(".py")}
        self._supplied = {name: [Cell(unix_lines(text))] for name, text in sources.items()}
        needs = [each for exercise in exercises if (each := exercise.needs)]
        expressions = [text for each in needs for text in each.expressions]
        file_size = max([FILE_SIZE, *(each.file_size for each in needs)])
        preload = sorted({module for each in needs for module in each.preload})
        setup = Setup(
            expressions, key.memory_mb, user, preload, file_size=file_size, font_cache=str(cache_folder() / "fonts")
        )
        hidden = [*key.sources, *{os.path.dirname(path) for path in key.sources}, *secrets]
        self.pool = Sandboxes(setup, self._allowed, key.preload, hidden)

    def attempt(self, submission: Submission, reveal: bool = False) -> Attempt:
        modules = self._supplied | submission.modules
        preload = self._to_preload("\n".join(cell.text for cells in modules.values() for cell in cells))
        load = Load(main=submission.main or "", modules=modules, allowed=self._allowed, preload=preload, names=[])
        runner = self.pool.runner_for(preload)
        return Attempt(key=self._key, submission=submission, reveal=reveal, pool=self.pool, runner=runner, load=load)

    def close(self) -> None:
        self.pool.close()

    def _to_preload(self, code: str) -> list[str]:
        preload = _imported(code, self._allowed)
        if "matplotlib" in self._allowed and re.search(_DRAWS, code):  # pandas and seaborn import it unseen
            preload.append("matplotlib.pyplot")
        if "random" in code:  # numpy loads its own late, and each must be there to be seeded
            if any(name.partition(".")[0] == "numpy" for name in (*preload, *self._key.preload)):
                preload.append("numpy.random")
            preload.append("random")
        return preload


def _reads_itself(path: str, text: str) -> bool:
    """Whether it speaks of its own file, and not just to find its folder."""
    name = path.rpartition("/")[2]
    signs = [sign for sign in ("__file__", "argv[0]", f'"{name}"', f"'{name}'") if sign in text]
    lines = (line for sign in signs for line in text.split("\n") if sign in line)
    return any(not re.search(_TO_FOLDER, line) for line in lines)


def _imported(text: str, allowed: list[str]) -> list[str]:
    """The modules of allowed packages that the text seems to import. Loading them is not the student's time."""
    modules: list[str] = []
    for parent, listed in re.findall(r"(?:from +([\w.]+) +import|import) +(\([\w,\s]{1,999}|[\w.,* ]{1,200})", text):
        names = [words[0] for words in map(str.split, listed.lstrip("(").split(",")) if words]
        modules += [parent, *(f"{parent}.{name}" for name in names)] if parent else names
    public = (name for name in dict.fromkeys(modules) if not re.search(r"\._|\.tests\b|\.conftest", name))
    return [name for name in public if name.partition(".")[0] in allowed][:100]
