"""Lending: the reference's version of a function is put in place of a student's faulty one."""

from collections.abc import Sequence
from types import FunctionType
from typing import Any

from grader.sandbox.wire import Lent
from grader.values.convert import toolbox


class Lender:
    def __init__(self, lent: Sequence[Lent]) -> None:
        self._lent = {each.name: define(each) for each in lent}

    def swap(self, names: dict[str, Any]) -> None:
        """After each statement, so that an alias or a default argument gets the lent function too."""
        names.update({name: lent for name, lent in self._lent.items() if name in names})

    def finish(self, names: dict[str, Any]) -> None:
        """After the main file, for the functions that the student has not defined."""
        names.update(self._lent)


def define(lent: Lent) -> object:
    names: dict[str, Any] = {"__name__": "builtins"}
    exec(compile(lent.source, "<reference>", "exec"), names)
    function, shape = names[lent.name], compile(lent.shape.strip(), "<reference>", "eval")
    if not isinstance(function, FunctionType):
        return function
    parameters = function.__code__.co_varnames[: function.__code__.co_argcount]

    def stand_in(*args: Any, **kwargs: Any) -> Any:
        try:
            result = function(*args, **kwargs)
        except TypeError:  # the student's own version may name its parameters otherwise, or have more
            result = function(*(*args, *kwargs.values())[: len(parameters)])
        return eval(shape, {**toolbox(), "result": result})

    return stand_in
