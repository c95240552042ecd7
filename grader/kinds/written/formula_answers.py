"""Judges a typed formula by its value at the probe points. Where in doubt, a person decides."""

import re
from contextlib import suppress

from grader.kinds.written.key import FormulaKey
from grader.kinds.written.maths.formulas import Reading, agree, read, relettered, sides
from grader.kinds.written.maths.tidy import NotUnderstood, chain
from grader.kinds.written.verdict import WITHHELD, Verdict

WRONG = "This formula does not give the right values. Try it on a small example that you can work by hand."
IN_DOUBT = "This can be read in more than one way, so a person will mark it. Brackets and `*` make it plain."


def judge_formula(part: FormulaKey, text: str, dashed: bool) -> Verdict:
    if dashed and (signed := judge_formula(part, "-" + text, False)).share == 1:
        return signed
    try:
        expressions, remark = sides(text)
    except NotUnderstood as error:
        return _unreadable(error)
    verdicts = [_judge_side(part, side) for side in expressions]
    shares = {verdict.share for verdict in verdicts}
    if 1 in shares and 0 not in shares and not _redefines(part, remark):
        return Verdict(1)
    if shares == {None}:
        return verdicts[-1]
    # A remark such as "where log is to base 2" may put a wrong formula right.
    return verdicts[-1] if shares == {0} and not remark.strip(" )") else Verdict(None, IN_DOUBT)


def _unreadable(error: NotUnderstood) -> Verdict:
    advice = "With the symbols of the exercise it can be marked at once."
    return Verdict(None, f"This could not be read as a formula ({error}), so a person will mark it. {advice}")


def _judge_side(part: FormulaKey, side: str) -> Verdict:
    try:
        reading = read(side, part.notation, part.probes)
    except NotUnderstood as error:
        return _in_other_letters(part, side) or _unreadable(error)
    if known := _recognise(part, reading, side):
        return known
    # A letter that is declared for one term may be the student's name for every term.
    if None in reading.values and "sum" in side and (known := _in_other_letters(part, side)):
        return known
    with suppress(NotUnderstood):
        if known := _recognise(part, read(side, part.notation, part.probes, loose=True), side):
            return known
    return Verdict(None, IN_DOUBT) if reading.doubtful else Verdict(0, WRONG + _base_remark(part, side))


def _recognise(part: FormulaKey, reading: Reading, side: str) -> Verdict | None:
    """The verdict on the right formula or a known wrong one."""
    if part.right is None:
        return Verdict(None, WITHHELD)
    if agree(reading.values, part.values):
        return Verdict(1)
    mistakes = [
        (known, 1.0)
        for known in part.mistakes
        if any(isinstance(form, list) and agree(reading.values, form) for form in known.values)
    ]
    return Verdict(0, WRONG + _base_remark(part, side), mistakes=mistakes) if mistakes else None


def _in_other_letters(part: FormulaKey, side: str) -> Verdict | None:
    if part.only_symbol is None:
        return None
    try:
        reading = read(side, relettered(side, part.notation, part.only_symbol), part.probes)
    except NotUnderstood:
        return None
    return _recognise(part, reading, side) if "sum" in side or not part.notation.indexed[part.only_symbol] else None


def _base_remark(part: FormulaKey, side: str) -> str:
    bare = part.notation.log_base is None and re.search(r"log(?! ?(?:[_\d]|base))", side) and "," not in side
    return " A `log` with no base is read as the natural logarithm." if bare else ""


def _redefines(part: FormulaKey, remark: str) -> bool:
    """Whether a remark such as "where w = ..." gives a symbol another meaning than ours."""
    if remark and re.search(r"natural|base[ _]?(?:e|10)\b", remark):
        return True
    for clause in re.split(r",|;| and ", remark) if "=" in remark else ():
        try:
            readings = [read(side, part.notation, part.probes) for side in chain(clause.strip())]
        except NotUnderstood:
            continue
        # With no index on the left, `n` on the right may be one term's or the whole's: that proves nothing.
        if (
            readings[0].used
            and not readings[0].bare
            and not all(agree(readings[0].values, other.values) for other in readings[1:])
        ):
            return True
    return False
