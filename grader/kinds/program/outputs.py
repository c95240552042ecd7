"""A run as one value that holds just what is judged, so that it can be matched with a known mistake's."""

from msgspec.structs import replace

from grader.kinds.program.key import ProgramKey
from grader.kinds.program.readings import Reading, judged_text, readings
from grader.kinds.program.text import Leniency, tokens
from grader.sandbox.wire import Ran
from grader.values.compare import same
from grader.values.model import Crash, List, NoAnswer, Value


def output_of(exercise: ProgramKey, ran: Ran, reading: Reading) -> Value:
    if ran.failure:
        return Crash(ran.failure.type) if ran.failure.cause == "exception" else NoAnswer(ran.failure.cause)
    status = f"status {ran.status}" if exercise.judges_status else ""
    whole_text = replace(exercise.leniency, pattern=None)
    files = [_words(ran.files[name], whole_text) if name in ran.files else None for name in exercise.writes]
    return List([status, _words(judged_text(reading), exercise.leniency), *files])


def known_output(exercise: ProgramKey, index: int, ran: Ran) -> Value:
    """Its output on that case by a reading that gives a known mistake's, or None."""
    known = [variant.wrong[index] for variant in exercise.variants if index in variant.wrong]
    for reading in readings(ran) if known else ():
        output = output_of(exercise, ran, reading)
        if any(same(output, each, exercise.comparison) for each in known):
            return output
    return None


def _words(text: str, leniency: Leniency) -> Value:
    found = tokens(text, leniency)
    words = [token.text.casefold() if leniency.case else token.text for token in found]
    if leniency.tolerance is None and leniency.relative_tolerance is None:
        return "\0".join(words)
    return List([float(word) if token.is_number else word for token, word in zip(found, words, strict=True)])
