"""The two answers.yaml files that a key gives: one to start from, and one with the right answers."""

import msgspec

from grader.kinds.starters import comment
from grader.kinds.written.key import ChoiceKey, FormulaKey, NamesKey, NumberKey, PartKey, TextKey, WrittenKey


def blank_answers(exercises: list[WrittenKey]) -> str:
    blocks = ["# Type each answer after its colon."]
    for exercise in exercises:
        lines = [comment(exercise.title)]
        if len(exercise.parts) == 1:
            lines += [comment(example_answer(exercise.parts[0])), f"{exercise.id}:"]
        else:
            lines.append(f"{exercise.id}:")
            for part in exercise.parts:
                lines += [f"  {comment(example_answer(part))}", f"  {part.name}:"]
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks) + "\n"


def model_answers(exercises: list[WrittenKey]) -> str:
    """An answers.yaml that earns every automatic point."""
    lines = []
    for exercise in exercises:
        lines.append(f"{_quoted(exercise.id)}:")
        lines += [f"  {_quoted(part.name)}: {_quoted(_model_answer(part))}" for part in exercise.parts]
    return "".join(line + "\n" for line in lines)


def example_answer(part: PartKey) -> str:
    """The form in which to type an answer. It gives nothing away."""
    match part:
        case NumberKey():
            places = f", to {part.places} decimal place{'s' * (part.places != 1)}" if part.places else ""
            kind = "a whole number" if part.places == 0 else "a number"
            kind = "a fraction, percentage or decimal" if part.percent else kind
            return kind + (f" in {part.unit}" if part.unit else "") + places
        case ChoiceKey():
            return "one of: " + ", ".join(part.options)
        case NamesKey():
            return "a name" if part.count == 1 else f"{part.count} names, with commas between them"
        case FormulaKey():
            return "a formula, in plain text, Python or LaTeX"
        case TextKey():
            return "a few sentences"


def _quoted(text: str) -> str:
    return msgspec.json.encode(text).decode()


def _model_answer(part: PartKey) -> str:
    match part:
        case NumberKey():
            return repr(part.right)
        case ChoiceKey():
            return (part.right or [""])[0]
        case NamesKey():
            return ", ".join(list(part.right or ())[: part.count])
        case FormulaKey():
            return part.right or ""
        case TextKey():
            return "A person marks this answer."
