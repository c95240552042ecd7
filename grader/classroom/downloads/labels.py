"""What a platform says of an upload in the name that it gives it."""

from msgspec import Struct


class Label(Struct, frozen=True, kw_only=True):
    """What the name of a top-level entry says."""

    owner: str  # the platform's id for the student; on Blackboard, with the title before it
    name: str = ""
    file: str = ""  # the student's own name for it; empty for a folder of their files
    order: tuple[int, ...] = ()  # of attempts; empty if unknown
    handed_in: str = ""  # the time, as the platform wrote it
    late: bool = False
    prefix: str = ""  # how a file's name must start for the platform to hand it back
    no_file: str = ""  # why this is nothing to grade
    receipt: bool = False
    doubt: str = ""  # for the instructor, if the name can be read in another way


TYPED_IN = "text or a link entered on the platform, not a file"
