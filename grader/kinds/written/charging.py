"""Finds the known mistakes behind wrong written answers, and charges each once in the assignment."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from grader.key.model import Hint
from grader.kinds.written.key import ChoiceKey, NumberKey, PartKey, PartMistake, WrittenKey
from grader.kinds.written.rules import compiled, identifier, names_in
from grader.kinds.written.verdict import Verdict

TOO_SHORT = " It has one decimal place too few, and keeps half of that."

# The verdicts on the parts that were answered, by exercise id and part name.
Verdicts = dict[tuple[str, str], Verdict]


class Showing(Struct, frozen=True):
    """An answer that is what known mistakes give."""

    exercise: WrittenKey
    part: PartKey
    credits: dict[str, float]  # by mistake id; there are several if it takes them together
    fit: float  # the share that it would earn if the mistake's answer were the right one
    kept: float  # the share that it earns if the mistake is charged here

    @property
    def place(self) -> tuple[str, str]:
        return self.exercise.id, self.part.name


def charge_once(exercises: Sequence[WrittenKey], alone: Verdicts, hints: Mapping[str, Hint]) -> Verdicts:
    """The final verdicts, given those on each answer alone."""
    support = Counter(known.mistakes for verdict in alone.values() for known, _ in verdict.mistakes)
    showings = [
        showing
        for exercise in exercises
        for part in exercise.parts
        if (showing := _showing(exercise, part, alone, support))
    ]
    charged = _charged([each for each in showings if alone[each.place].follows < each.fit])
    verdicts = {place: _with_what_follows(verdict) for place, verdict in alone.items()}
    for showing in showings:
        if showing.credits.keys() <= charged.keys() and alone[showing.place].follows <= showing.fit:
            verdict = _verdict(showing, {mistake: charged[mistake] for mistake in showing.credits}, hints)
            verdicts[showing.place] = replace(verdict, share=max(verdict.share or 0, alone[showing.place].follows))
    return verdicts


def _verdict(showing: Showing, payers: dict[str, Showing], hints: Mapping[str, Hint]) -> Verdict:
    paid_here = [mistake for mistake, payer in payers.items() if payer is showing]
    sentences = []
    if paid_here:
        what = "a known mistake gives" if len(payers) == 1 else "known mistakes give together"
        sentences.append(f"This is what {what}: {'. '.join(hints[each].title.rstrip('.') for each in paid_here)}.")
    for payer in {payer.place: payer for payer in payers.values() if payer is not showing}.values():
        where = f"`{payer.part.name}`" if payer.exercise is showing.exercise else f"`{payer.exercise.id}`"
        subject = "The rest" if paid_here else "This"
        sentences.append(f"{subject} is the same mistake as in {where}, and is charged only there.")
    share = showing.kept
    if len(paid_here) < len(payers):
        share = showing.fit * math.prod(showing.credits[mistake] for mistake in paid_here)
    message = " ".join(sentences) + (TOO_SHORT if showing.fit < 1 else "")
    return Verdict(share, message, charged_in={mistake: payer.exercise.id for mistake, payer in payers.items()})


def _charged(showings: list[Showing]) -> dict[str, Showing]:
    """By mistake, the answer that pays for it: the one where it costs most.

    Were it the first, then to repeat a mistake in a cheap or void part further up would raise the score.
    """

    def cost(showing: Showing) -> tuple[bool, float]:
        return not showing.exercise.void, showing.part.points * (showing.fit - showing.kept)

    charged: dict[str, Showing] = {}
    for showing in sorted(showings, key=cost, reverse=True):
        for mistake in showing.credits:
            charged.setdefault(mistake, showing)
    return charged


def _with_what_follows(verdict: Verdict) -> Verdict:
    if verdict.share is None or verdict.follows <= verdict.share:
        return verdict
    message = "This follows from your own earlier answers, so it earns its points."
    if verdict.follows < 1:
        message += TOO_SHORT
    return replace(verdict, share=float(verdict.follows), message=message)


def _showing(exercise: WrittenKey, part: PartKey, alone: Verdicts, support: Counter[tuple[str, ...]]) -> Showing | None:
    """The fewest mistakes that explain this answer, and then the most others. A wrong name is worse than none."""
    verdict = alone.get((exercise.id, part.name))
    if verdict is None:
        return None
    fitting = [
        (known, fit)
        for known, fit in verdict.mistakes
        if support[known.mistakes] > 1 or _convinces_alone(known, exercise, part, alone)
        if fit == 1 or not known.others
    ]
    fewest = min((len(known.mistakes) for known, _ in fitting), default=0)
    fitting = [(known, fit) for known, fit in fitting if len(known.mistakes) == fewest]
    most = max((support[known.mistakes] for known, _ in fitting), default=0)
    likeliest = [(known, fit) for known, fit in fitting if support[known.mistakes] == most]
    if len(likeliest) != 1:
        return None
    known, fit = likeliest[0]
    kept = math.prod(known.credits.values()) * fit
    if most == 1 and part.points:
        # One right witness would rule the mistake out, so to spoil that witness must not pay.
        kept = min([kept, *(witness.points / part.points for witness in _witnesses(known, exercise, part))])
    return Showing(exercise, part, known.credits, fit, kept)


def _convinces_alone(known: PartMistake, exercise: WrittenKey, part: PartKey, alone: Verdicts) -> bool:
    """Whether the one answer that shows a mistake is enough to name it."""
    if isinstance(part, ChoiceKey):
        return False  # a wrong option is too easily picked by chance
    if not isinstance(part, NumberKey):
        return True
    witnesses = _witnesses(known, exercise, part)
    sources = names_in(compiled(part.follows)) if part.follows else frozenset()
    for other in exercise.parts:
        verdict = alone.get((exercise.id, other.name))
        if not isinstance(other, NumberKey) or verdict is None or verdict.value is None:
            continue
        if verdict.share and other in witnesses:
            return False
        if not verdict.share and identifier(other.name) in sources:
            return False  # the answer was worked from numbers that the mistake does not give
    return True


def _witnesses(known: PartMistake, exercise: WrittenKey, part: PartKey) -> list[NumberKey]:
    """For a number, the exercise's other numbers that the mistake is sure to spoil."""
    if not isinstance(part, NumberKey):
        return []
    numbers = [other for other in exercise.parts if isinstance(other, NumberKey) and other is not part]
    return [
        other for other in numbers if any(each.mistakes == known.mistakes and each.always for each in other.mistakes)
    ]
