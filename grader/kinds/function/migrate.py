"""Opens a function exercise in a key of format 1, which released handouts and Gradescope zips hold."""

from typing import Any

from grader.values.data import from_json_form


def from_format_1(exercise: dict[str, Any]) -> dict[str, Any]:
    """The same in today's format, where values are records. Raises ValueError if it is damaged."""
    try:
        exercise["cases"] = [_case(*case) for case in exercise["cases"]]
        for variant in exercise["forms"]:
            variant["shares"] = {variant.pop("mistake"): variant.pop("credit")}
            variant["wrong"] = {index: from_json_form(output) for index, output in variant["wrong"].items()}
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError("this is no key of format 1") from error
    return exercise


def _case(group: int, hidden: bool, inputs: dict[str, Any], accepted: list[Any], figure_data: Any) -> list[Any]:
    values = {name: from_json_form(form) for name, form in inputs.items()}
    return [group, hidden, values, [from_json_form(form) for form in accepted], from_json_form(figure_data)]
