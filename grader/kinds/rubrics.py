"""The rubric of anything that a person marks, as an author writes it and as the key holds it."""

from typing import Annotated

from msgspec import Meta, Struct

from grader.key.model import Rubric


class RubricItem(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What a marker can tick. The student reads the text of each item that their answer gets."""

    points: float  # negative for a deduction
    text: Annotated[str, Meta(min_length=1)]


def build_rubric(rubric: str | list[RubricItem], most: float) -> Rubric:
    """Raises ValueError, in words for the author."""
    if isinstance(rubric, str):
        return rubric
    items: dict[str, float] = {}
    for item in rubric:
        text = " ".join(item.text.split())
        if text in items:
            raise ValueError(f"two items of the rubric say `{text}`. Reword one")
        if abs(item.points) > most:
            raise ValueError(f"an item has {item.points:g} points, but the question has only {most:g}")
        items[text] = item.points
    return [(amount, text) for text, amount in items.items()]
