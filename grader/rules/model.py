"""The records of rules, and how a rule is put to a student."""

from msgspec import Struct

from grader.sandbox.wire import Place

CONSTRUCTS = {
    "loop": "a `for` or `while` loop",
    "for": "a `for` loop",
    "while": "a `while` loop",
    "comprehension": "a comprehension or generator expression",
    "recursion": "recursion",
    "global": "a `global` statement",
    "lambda": "a `lambda`",
}

TEXT_METHODS = frozenset({"__str__", "__repr__", "__format__"})  # they run only when an object is shown


class Rules(Struct, frozen=True):
    """Each word is a construct, a method such as ".sort", or a name such as "sorted" or "numpy.linalg"."""

    forbid: list[str] = []
    require: list[str] = []
    is_script: bool = False  # the whole file runs, so its top level is no trial code

    def as_markdown(self) -> str:
        sentences = ["**Rules.**"]
        if self.require:
            sentences.append(f"Your code must use {_listed(self.require, 'and')}.")
        if self.forbid:
            sentences.append(f"Neither your code nor a helper that it calls may use {_listed(self.forbid, 'or')}.")
        return " ".join([*sentences, "Breaking a rule loses the whole exercise."])


class EntryPoint(Struct, frozen=True):
    """Where an exercise enters the student's code."""

    names: list[str] = []  # if there are none, every function and class of the file
    methods: frozenset[str] | None = None  # those that it calls itself; None for any


class BrokenRule(Struct, frozen=True):
    rule: str
    is_required: bool
    place: Place | None  # of the forbidden use, or of the code that lacks the required one

    @property
    def message(self) -> str:
        thing = _named(self.rule)
        if self.is_required:
            where = f" ({self.place})" if self.place else ""
            return f"This exercise must use {thing}, and your code for it does not{where}."
        return f"This exercise may not use {thing}, and your code for it does ({self.place})."


def _named(word: str) -> str:
    return CONSTRUCTS.get(word, f"`{word}`")


def _listed(words: list[str], joiner: str) -> str:
    *others, last = map(_named, words)
    return f"{', '.join(others)} {joiner} {last}" if others else last
