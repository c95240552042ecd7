"""Scores a written exercise: each part alone, then the parts together, so that a mistake is charged once."""

from collections.abc import Mapping
from itertools import takewhile

from grader.judge.formula_answers import judge_formula
from grader.judge.number_answers import judge_number, show_number
from grader.judge.result import ExerciseResult, PartResult, points, status_of
from grader.judge.verdict import Verdict
from grader.judge.word_answers import judge_choice, judge_names
from grader.key.model import Hint, WrittenKey
from grader.key.part_model import ChoiceKey, FormulaKey, NamesKey, NumberKey, PartKey, Slip, TextKey
from grader.key.part_rules import compiled, follow, identifier, names_in
from grader.submission.answers import Answer, Answers

VOID = "Everyone gets the points for this exercise."
Judged = list[tuple[PartKey, Verdict]]  # the parts that were answered


def judge_written(task: WrittenKey, answers: Answers, hints: Mapping[str, Hint], reveal: bool) -> ExerciseResult:
    judged: Judged = []
    for part in task.parts:
        if answer := answers.given.get((task.id, part.name)):
            alone = _judge(part, answer, None)
            followed = None if alone.share == 1 else _followed(part, task, judged)
            judged.append((part, alone if followed is None else _judge(part, answer, followed)))
    verdicts = {part.name: verdict for part, verdict in judged}
    charged: dict[str, str] = {}  # mistake id: the part that paid for it
    results, score = [], 0.0
    for part in task.parts:
        verdict, mistake = verdicts.get(part.name), None
        if task.void:
            verdict = Verdict(1)
        elif verdict and verdict.share is not None and verdict.share < 1:
            verdict, mistake = _settle(part, verdict, judged, charged, hints)
        answer = answers.given.get((task.id, part.name))
        results.append(_result(part, answer, verdict, mistake, reveal))
        score += part.points * (verdict.share or 0) if verdict else 0
    pending = points(sum(part.max_score for part in results if part.status == "pending"))
    statuses = {part.status for part in results}
    status = status_of(points(score), points(task.points), pending, "missing" if statuses == {"missing"} else "failed")
    return ExerciseResult(
        id=task.id,
        status="passed" if statuses == {"passed"} else "pending" if "pending" in statuses else status,
        score=points(score),
        max_score=points(task.points),
        pending=pending,
        mistakes=list(charged),
        message=VOID if task.void else _summary(task, results),
        parts=results,
    )


def _judge(part: PartKey, answer: Answer, followed: object) -> Verdict:
    if answer.refused:
        for_person = isinstance(part, FormulaKey | TextKey)
        return Verdict(None if for_person else 0, f"This was not read: {answer.refused}. Write a shorter answer.")
    match part:
        case NumberKey():
            return judge_number(part, answer.text, followed)
        case ChoiceKey():
            return judge_choice(part, answer.text, followed)
        case NamesKey():
            return judge_names(part, answer.text)
        case FormulaKey():
            return judge_formula(part, answer.text, answer.dashed)
        case TextKey():
            return Verdict(None, "A person will mark this answer.")


def _sources(part: PartKey) -> frozenset[str]:
    """The names that the part's `follows` uses."""
    follows = part.follows if isinstance(part, NumberKey | ChoiceKey) else None
    return names_in(compiled(follows)) if follows else frozenset()


def _followed(part: PartKey, task: WrittenKey, earlier: Judged) -> object:
    """What the student's own earlier answers lead to; None if they lead nowhere."""
    if not isinstance(part, NumberKey | ChoiceKey) or not part.follows:
        return None
    before = takewhile(lambda other: other is not part, task.parts)
    needed = _sources(part) & {identifier(other.name) for other in before}
    values = {identifier(other.name): verdict.value for other, verdict in earlier}
    own = {name: value for name in needed if (value := values.get(name)) is not None}
    if len(own) < len(needed) or not any(own.values()):
        return None
    try:
        return follow(part.follows, own)
    except (ArithmeticError, ValueError, TypeError, LookupError):  # such as the root of a negative answer
        return None


def _settle(
    part: PartKey, verdict: Verdict, judged: Judged, charged: dict[str, str], hints: Mapping[str, Hint]
) -> tuple[Verdict, str | None]:
    """The verdict on an answer that is not right, and its mistake, which is entered in `charged`."""
    short = " It has one decimal place too few, and keeps half of that."
    for slip, fit in verdict.slips:
        if slip.mistake in charged and fit >= verdict.follows:
            message = f"This repeats the mistake in `{charged[slip.mistake]}`, which is charged only there."
            return Verdict(fit, message + short * (fit < 1)), slip.mistake
    if verdict.follows > (verdict.share or 0):
        message = "This follows from your own earlier answers, so it earns its points."
        return Verdict(float(verdict.follows), message + short * (verdict.follows < 1)), None
    fitting = [(slip, fit) for slip, fit in verdict.slips if not _contradicted(slip, part, judged)]
    support = [sum(_shows(slip, other) for _, other in judged) for slip, _ in fitting]
    # A wrong option is too easily picked by chance to name a mistake alone.
    needed = 2 if isinstance(part, ChoiceKey) else 1
    if not fitting or support.count(max(support)) > 1 or max(support) < needed:
        return verdict, None
    slip, fit = fitting[support.index(max(support))]
    charged[slip.mistake] = part.name
    title = hints[slip.mistake].title.rstrip(".")
    return Verdict(slip.credit * fit, f"This is what a known mistake gives: {title}." + short * (fit < 1)), slip.mistake


def _shows(slip: Slip, verdict: Verdict) -> bool:
    return any(other.mistake == slip.mistake for other, _ in verdict.slips)


def _contradicted(slip: Slip, part: PartKey, judged: Judged) -> bool:
    """Whether the student's other answers speak against this mistake."""
    for other, verdict in judged:
        if not isinstance(other, NumberKey | ChoiceKey) or type(other) is not type(part) or verdict.value is None:
            continue
        if verdict.share:
            if any(each.mistake == slip.mistake and each.always for each in other.slips):
                return True  # the mistake would have spoiled an answer that is right
        elif identifier(other.name) in _sources(part) and not _shows(slip, verdict):
            return True  # this answer was worked from numbers that the mistake does not give
    return False


def _result(
    part: PartKey, answer: Answer | None, verdict: Verdict | None, mistake: str | None, reveal: bool
) -> PartResult:
    share = verdict.share if verdict else 0
    return PartResult(
        name=part.name,
        status="pending" if share is None else status_of(share, 1, otherwise="failed" if verdict else "missing"),
        score=points(part.points * (share or 0)),
        max_score=points(part.points),
        answer=answer.text if answer else "",
        message=verdict.message if verdict else "No answer yet.",
        mistake=mistake,
        expected=_expected(part) if reveal else None,
    )


def _expected(part: PartKey) -> str | None:
    if isinstance(part, TextKey) or part.right is None:
        return None
    match part:
        case NumberKey():
            return show_number(part, part.right or 0)
        case ChoiceKey():
            return " or ".join(part.right or ())
        case NamesKey():
            return f"any {part.count} of " + ", ".join(part.right or ())
        case FormulaKey():
            return part.right


def _summary(task: WrittenKey, results: list[PartResult]) -> str:
    if all(part.status == "missing" for part in results):
        return f"No answer yet. Write it in answers.yaml, under `{task.id}`."
    if len(results) == 1:
        return results[0].message
    for statuses in (("failed", "partial"), ("missing",), ("pending",)):
        if found := [part for part in results if part.status in statuses]:
            more = ", ".join(f"`{part.name}`" for part in found[1:])
            return f"`{found[0].name}`: {found[0].message}" + (f" See also {more}." if more else "")
    return ""
