"""Tells a program's output from its prompts, which are not judged.

`input("Name: ")` and `print("Name: ", end=""); input()` look the same in a terminal, so both are right.
Whether printed text was meant as a prompt cannot always be told, so a run has several *readings*.
"""

from collections.abc import Callable, Iterator

from msgspec.structs import astuple

from grader.sandbox.wire import Piece, Ran

Reading = list[Piece]  # in which just the "printed" pieces are judged
_READS = ("typed", "end")
_PROMPT_ENDINGS = (":", "?", ">")

# Given the text printed before a read and the text passed to `input`: the output, and the prompt.
_Split = Callable[[str, str], tuple[str, str]]


def plain_reading(ran: Ran) -> Reading:
    """The likeliest one, and the only one for the reference. An error message counts if the program failed."""
    has_failed = ran.status != 0 and ran.failure is None
    pieces = _with_errors(ran.pieces) if has_failed else ran.pieces
    reading = _split_prompts(pieces, _evident_prompt)
    return _after_end_of_file(reading) if any(piece.kind == "prompt" for piece in ran.pieces) else reading


def readings(ran: Ran) -> Iterator[Reading]:
    """One for each text that could be judged, the likeliest first."""
    plain = plain_reading(ran)
    yield plain
    seen = {judged_text(plain)}
    has_errors = ran.status != 0 and any(piece.kind == "error" for piece in ran.pieces)
    for pieces in [ran.pieces, _with_errors(ran.pieces)] if has_errors else [ran.pieces]:
        for split in (_no_prompt, *_splits_that_matter(pieces)):
            reading = _split_prompts(pieces, split)
            for each in (reading, _after_end_of_file(reading)):
                if (text := judged_text(each)) not in seen:
                    seen.add(text)
                    yield each


def judged_text(reading: Reading) -> str:
    return "".join(piece.text for piece in reading if piece.kind == "printed")


def _splits_that_matter(pieces: list[Piece]) -> list[_Split]:
    """None for most programs, which print nothing until they have read all."""
    last_read = max((index for index, piece in enumerate(pieces) if piece.kind in _READS), default=0)
    if any(kind == "printed" or (kind == "prompt" and "\n" in text) for kind, text in map(astuple, pieces[:last_read])):
        return [_evident_prompt, _unfinished_line, _whole_line, _output_in_prompt]
    return []


def _no_prompt(printed: str, prompt: str) -> tuple[str, str]:
    return printed, prompt


def _unfinished_line(printed: str, prompt: str) -> tuple[str, str]:
    start = printed.rfind("\n") + 1
    return printed[:start], printed[start:] + prompt


def _evident_prompt(printed: str, prompt: str) -> tuple[str, str]:
    is_asking = not prompt.strip() and printed.rstrip(" ").endswith(_PROMPT_ENDINGS)
    return _unfinished_line(printed, prompt) if is_asking else (printed, prompt)


def _whole_line(printed: str, prompt: str) -> tuple[str, str]:
    """`print("What is your name?")`, then `input()`."""
    if any(map(str.isalnum, prompt)) or not printed.rstrip().endswith(_PROMPT_ENDINGS):
        return _unfinished_line(printed, prompt)
    start = printed.rstrip().rfind("\n") + 1
    return printed[:start], printed[start:] + prompt


def _output_in_prompt(printed: str, prompt: str) -> tuple[str, str]:
    """`input(f"Still due: {due}\\nCoin: ")`."""
    return _unfinished_line(printed + prompt, "")


def _split_prompts(pieces: list[Piece], split: _Split) -> Reading:
    reading: Reading = []
    for piece in pieces:
        if piece.kind in _READS:
            prompt = reading.pop().text if reading and reading[-1].kind == "prompt" else ""
            printed = reading.pop().text if reading and reading[-1].kind == "printed" else ""
            printed, prompt = split(printed, prompt)
            reading += [each for each in (Piece("printed", printed), Piece("prompt", prompt)) if each.text]
        reading.append(piece)
    return reading


def _with_errors(pieces: list[Piece]) -> list[Piece]:
    return [Piece("printed", piece.text) if piece.kind == "error" else piece for piece in pieces]


def _after_end_of_file(reading: Reading) -> Reading:
    """Ctrl-D leaves the cursor beside the prompt, so a line break that comes next only ends that line."""
    for index, piece in enumerate(reading[1:], 1):
        if reading[index - 1].kind == "end" and piece.kind == "printed" and piece.text.startswith("\n"):
            return [*reading[:index], Piece("prompt", "\n"), Piece("printed", piece.text[1:]), *reading[index + 1 :]]
    return reading
