"""Scores the written exercises: each part alone, then all together, so that a mistake is charged once."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from grader.key.model import Hint
from grader.kinds.written.answers.read import Answer, Answers
from grader.kinds.written.charging import Verdicts, charge_once
from grader.kinds.written.formula_answers import judge_formula
from grader.kinds.written.key import ChoiceKey, FormulaKey, NamesKey, NumberKey, PartKey, TextKey, WrittenKey
from grader.kinds.written.number_answers import judge_number, show_number
from grader.kinds.written.rules import compiled, follow, identifier, names_in, right_answers
from grader.kinds.written.verdict import Verdict
from grader.kinds.written.word_answers import judge_choice, judge_names
from grader.results.model import ExerciseResult, PartResult, Status, points, status_of

VOID = "Everyone gets the points for this exercise."


def judge_written(
    exercises: Sequence[WrittenKey], answers: Answers, hints: Mapping[str, Hint], reveal: bool
) -> dict[str, ExerciseResult]:
    """By exercise id. A void exercise is judged too, as later answers may follow from it."""
    alone: Verdicts = {}
    for exercise in exercises:
        for part in exercise.parts:
            if answer := answers.given.get((exercise.id, part.name)):
                verdict = _judge(part, answer, None)
                if verdict.share != 1:
                    tries = [_judge(part, answer, each) for each in _followed(part, exercise, exercises, alone)]
                    verdict = max([verdict, *tries], key=lambda each: each.follows)
                alone[exercise.id, part.name] = verdict
    verdicts = charge_once(exercises, alone, hints)
    return {exercise.id: _exercise_result(exercise, answers, verdicts, reveal) for exercise in exercises}


def _exercise_result(exercise: WrittenKey, answers: Answers, verdicts: Verdicts, reveal: bool) -> ExerciseResult:
    results, score = [], 0.0
    charged_in: dict[str, str] = {}
    for part in exercise.parts:
        verdict = Verdict(1) if exercise.void else verdicts.get((exercise.id, part.name))
        results.append(_result(part, answers.given.get((exercise.id, part.name)), verdict, reveal))
        score += part.points * (verdict.share or 0) if verdict else 0
        charged_in |= verdict.charged_in if verdict else {}
    pending = points(sum(part.max_score for part in results if part.status == "pending"))
    statuses = {part.status for part in results}
    if statuses == {"passed"}:
        status: Status = "passed"
    elif "pending" in statuses:
        status = "pending"
    else:
        status = status_of(
            points(score), points(exercise.points), 0, "missing" if statuses == {"missing"} else "failed"
        )
    return ExerciseResult(
        id=exercise.id,
        status=status,
        score=points(score),
        max_score=points(exercise.points),
        pending=pending,
        mistakes=[mistake for mistake, payer in charged_in.items() if payer == exercise.id],
        carried=list(dict.fromkeys(payer for payer in charged_in.values() if payer != exercise.id)),
        message=VOID if exercise.void else _summary(exercise, results),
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


def _followed(
    part: PartKey, exercise: WrittenKey, exercises: Sequence[WrittenKey], judged: Verdicts
) -> Iterator[object]:
    """What the student's own earlier answers lead to.

    For another exercise's answer they may have used their own or the right one, so both are tried.
    """
    if not isinstance(part, NumberKey | ChoiceKey) or not part.follows:
        return
    given = {place: verdict.value for place, verdict in judged.items() if verdict.value is not None}
    own: dict[str, float | str] = {}
    for other in takewhile(lambda other: other is not part, exercise.parts):
        if identifier(other.name) in names_in(compiled(part.follows)):
            if (exercise.id, other.name) not in given:
                return
            own[identifier(other.name)] = given[exercise.id, other.name]
    if own and not any(own.values()):
        return
    right = right_answers(exercises)
    for elsewhere in (right | given, right):
        try:
            yield follow(part.follows, own, elsewhere)
        except (ArithmeticError, ValueError, TypeError, LookupError):  # such as the root of a negative answer
            continue


def _result(part: PartKey, answer: Answer | None, verdict: Verdict | None, reveal: bool) -> PartResult:
    share = verdict.share if verdict else 0
    return PartResult(
        name=part.name,
        status="pending" if share is None else status_of(share, 1, otherwise="failed" if verdict else "missing"),
        score=points(part.points * (share or 0)),
        max_score=points(part.points),
        answer=answer.text if answer else "",
        message=verdict.message if verdict else "No answer yet.",
        mistake=next(iter(verdict.charged_in), None) if verdict else None,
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


def _summary(exercise: WrittenKey, results: list[PartResult]) -> str:
    if all(part.status == "missing" for part in results):
        return f"No answer yet. Write it in answers.yaml, under `{exercise.id}`."
    if len(results) == 1:
        return results[0].message
    for statuses in (("failed", "partial"), ("missing",), ("pending",)):
        if found := [part for part in results if part.status in statuses]:
            more = ", ".join(f"`{part.name}`" for part in found[1:])
            return f"`{found[0].name}`: {found[0].message}" + (f" See also {more}." if more else "")
    return next((part.message for part in results if part.mistake), "")
