"""Spares a candidate the calls that an earlier one made: an edit to one function leaves the others' answers the same.

A wrong guess that a function is pure can only lose a repair, as the mended code is graded afresh.
"""

import pickle
import re
from collections import Counter
from collections.abc import Callable
from types import FunctionType
from typing import Any

from grader.diagnosis.repair import pieces
from grader.diagnosis.repair.meter import Account
from grader.diagnosis.repair.program import Program
from grader.diagnosis.repair.versions import Version

STEPS_TO_RECALL = 40
LEAST_WORTH = 150  # steps; a quicker call is not remembered
QUICK_CALLS = 20  # a function whose first calls are all that quick is left alone
LARGEST = 8_000  # bytes of the arguments, and of the answer

_OUTSIDE_WORLD = re.compile(r"random|\b(?:print|input|sys|time|plt|sns|plot)\b")


class Recall:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._needs = _pure_functions(program)
        self._answers: dict[object, tuple[bytes, int]] = {}  # each with the steps that it took
        self._quick_calls: Counter[int] = Counter()
        self._slow: set[int] = set()

    def apply_to(self, version: Version) -> None:
        """Call it when that version has been installed."""
        for (index, name), needs in self._needs.items():
            namespace = self._program.pieces[index].module.namespace
            is_worth_it = index in self._slow or self._quick_calls[index] < QUICK_CALLS
            if is_worth_it and version.steps[-1].piece not in needs and type(namespace.get(name)) is FunctionType:
                code = index, *(version.texts[each] for each in needs)
                namespace[name] = self._recalling(namespace[name], index, hash(code))

    def _recalling(self, function: Callable[..., Any], index: int, code: int) -> Callable[..., Any]:
        def _call(*args: Any, **kwargs: Any) -> Any:
            if (given := _packed((args, kwargs))) is None:
                self._quick_calls[index] += 1
                return function(*args, **kwargs)
            call = code, hash(given)
            if known := self._answers.get(call):
                Account.skip(known[1], STEPS_TO_RECALL)
                return pickle.loads(known[0])
            before = Account.skip(0, STEPS_TO_RECALL)
            answer = function(*args, **kwargs)
            steps = Account.skip(0, 0) - before
            if steps < LEAST_WORTH:
                self._quick_calls[index] += 1
            elif (packed := _packed(answer)) and _packed((args, kwargs)) == given:
                self._answers[call] = packed, steps
                self._slow.add(index)
            return answer

        return _call


def _pure_functions(program: Program) -> dict[tuple[int, str], list[int]]:
    """By its piece's index and its name, the pieces that each is made from."""
    places = {id(piece): index for index, piece in enumerate(program.pieces)}
    found = {}
    for index, piece in enumerate(program.pieces):
        for name in piece.names.scope.functions:
            needs = pieces.needed(program.pieces, [name])
            if all(_is_pure(each, program) for each in needs):
                found[index, name] = [places[id(each)] for each in needs]
    return found


def _is_pure(piece: pieces.CodePiece, program: Program) -> bool:
    calls_lent = not program.lent.isdisjoint(piece.names.mentioned)
    return not (calls_lent or _OUTSIDE_WORLD.search(piece.text) or pieces.may_keep_state(piece, program.pieces))


def _packed(thing: object) -> bytes | None:
    try:
        packed = pickle.dumps(thing, 4)
    except Exception:  # such as a generator
        return None
    return packed if len(packed) <= LARGEST else None
