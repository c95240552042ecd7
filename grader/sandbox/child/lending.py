"""Lending: the reference's version of a function is put in place of a student's faulty one.

A lent function has the reference's answers, but takes what the student's takes and gives the shape that the
student's gives. Were it more forgiving, a fault in the caller would be hidden by a second one in the function.
"""

import inspect
import marshal
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from copy import deepcopy
from types import FunctionType
from typing import Any

from grader.sandbox.child.calls import Capture, compiled
from grader.sandbox.child.shapes import SEQUENCES, fits, is_akin, kind_of, recast, shape_of
from grader.sandbox.wire import Lent, Shape
from grader.values.convert import toolbox

Function = Callable[..., Any]


class Lender:
    def __init__(self, lent: Sequence[Lent]) -> None:
        self._lent: list[tuple[Lent, object]] = []
        for each in lent:
            with suppress(Exception):  # it needs what only the author has; the student's own then stays
                self._lent.append((each, _define(each)))
        self._placed: list[object] = []
        self._set_in_cell: set[str] = set()

    def swap(self, names: dict[str, Any]) -> None:
        """After each statement, so that an alias or a default argument gets the lent function too."""
        for lent, reference in self._lent:
            if lent.name in names and not any(names[lent.name] is each for each in self._placed):
                names[lent.name] = _replacement(lent, reference, names[lent.name])
                self._placed.append(names[lent.name])
                self._set_in_cell.add(lent.name)

    def end_cell(self, names: dict[str, Any]) -> None:
        """The cell that sets a variable may go on to change it in place, which the reference's value has had."""
        for lent, reference in self._lent:
            if lent.name in self._set_in_cell and not callable(reference):
                names[lent.name] = _replacement(lent, reference, None)
                self._placed.append(names[lent.name])
        self._set_in_cell.clear()

    def finish(self, names: dict[str, Any]) -> None:
        """After the main file, for the functions that the student has not defined."""
        self.make_up_for([lent.name for lent, _ in self._lent], names)

    def make_up_for(self, unset: Collection[str], names: dict[str, Any]) -> None:
        """After a statement that failed to set these, since the statements below it may need them."""
        for lent, reference in self._lent:
            if lent.name in unset:
                names.setdefault(lent.name, reference)
        self.swap(names)


def _define(lent: Lent) -> object:
    names: dict[str, Any] = {"__name__": "builtins", "display": print}
    exec(marshal.loads(lent.code), names)
    return names[lent.name]


def _replacement(lent: Lent, reference: object, own: Any) -> object:
    if not callable(reference):
        with suppress(Exception):  # one that cannot be copied is lent as it is
            return deepcopy(reference)
    if not isinstance(reference, FunctionType):
        return reference
    try:
        call = _LentFunction(lent, reference, own)
    except (TypeError, ValueError):  # what the student has is no function with a signature
        return reference
    return lambda *args, **kwargs: call(*args, **kwargs)


class _LentFunction:
    def __init__(self, lent: Lent, reference: Function, own: Function) -> None:
        self._lent, self._reference, self._own = lent, reference, own
        self._own_signature = inspect.signature(own)
        self._reference_signature = inspect.signature(reference)
        self._accepted: set[tuple[str, ...]] = set()  # kinds of argument that the student's function takes

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        translated = self._translated(args, kwargs)
        if translated is None:
            return self._own(*args, **kwargs)
        positional, named = translated
        asked = zip(positional, self._lent.arrays, strict=False)
        if any((kind_of(value) == "array") != is_array for value, is_array in asked):
            self._check_accepted(args, kwargs)
            positional[: len(self._lent.arrays)] = map(_as_asked, positional, self._lent.arrays)
        return self._shaped(self._reference(*positional, **named))

    def _translated(self, args: Sequence[Any], kwargs: dict[str, Any]) -> tuple[list[Any], dict[str, Any]] | None:
        """The arguments for the reference. None if only the student's function can answer, or refuse."""
        # A call like the exercise's own is right, even where the student's function has the wrong parameters.
        if args and not kwargs and len(args) == len(self._lent.arrays):
            return list(args), {}
        try:
            bound = self._own_signature.bind(*args, **kwargs)
        except TypeError:
            return None
        theirs = self._reference_signature.parameters
        required = sum(each.default is each.empty and each.kind < each.VAR_POSITIONAL for each in theirs.values())
        by_position = max(required, len(self._lent.arrays))
        positional: list[Any] = []
        named: dict[str, Any] = {}
        for name, value in bound.arguments.items():
            parameter = self._own_signature.parameters[name]
            if parameter.kind is parameter.VAR_POSITIONAL:
                positional += value
            elif parameter.kind is parameter.VAR_KEYWORD:
                named |= value
            elif len(positional) < by_position and parameter.kind is not parameter.KEYWORD_ONLY:
                positional.append(value)
            elif _is_default(value, parameter.default):
                continue
            elif name in theirs:
                named[name] = value
            elif parameter.default is not parameter.empty:
                return None  # an option of the student's own, as in `entropy(y, base=10)`
        try:
            self._reference_signature.bind(*positional, **named)
        except TypeError:
            return None
        return positional, named

    def _check_accepted(self, args: Sequence[Any], kwargs: dict[str, Any]) -> None:
        """Try the student's function on a kind of argument that its exercise never gives it: a list for an array."""
        kinds = tuple(map(kind_of, (*args, *kwargs.values())))
        if kinds in self._accepted or self._lent.stops:
            return
        try:
            copies, named_copies = deepcopy((args, kwargs))
        except TypeError:  # such as a generator, which the trial would use up
            return
        try:
            with Capture():
                self._own(*copies, **named_copies)
        except Exception as error:
            is_its_fault = type(error).__name__ in self._lent.errors
            if isinstance(error, TypeError | AttributeError | ValueError) and not is_its_fault:
                raise
        self._accepted.add(kinds)

    def _shaped(self, result: Any) -> Any:
        """The first of the student's shapes that `result`, or one of the author's rewordings of it, can take."""
        values = [result]
        for expression in self._lent.lend_as:
            with suppress(Exception):
                values.append(eval(compiled(expression), {**toolbox(), "result": result}))
        options = [(value, shape_of(value)) for value in values]
        fitting = [(value, wanted) for wanted in self._lent.gives for value, shape in options if fits(shape, wanted)]
        # An answer's length may vary from call to call, and then only its type can be matched.
        akin = [
            (value, Shape(wanted.kind))
            for wanted in self._lent.gives
            for value, shape in options
            if is_akin(shape.kind, wanted.kind) and result is not None
        ]
        for value, wanted in fitting + akin:
            with suppress(ValueError):  # ragged rows make no array
                return recast(value, wanted)
        return result


def _is_default(value: object, default: object) -> bool:
    return value is default or (isinstance(value, int | float | str) and value == default)


def _as_asked(value: Any, is_array: bool) -> Any:
    """As the exercise gives it, since the reference need take nothing else."""
    kind = kind_of(value)
    if kind in SEQUENCES and (kind == "array") != is_array:
        return recast(value, Shape("array" if is_array else "list"))
    return value
