"""What the kinds share in making up files for students to start from."""


def comment(text: str) -> str:
    return "# " + " ".join(text.split())
