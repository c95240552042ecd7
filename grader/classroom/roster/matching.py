"""Who on a class list handed in which submission."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from grader.classroom.downloads.gradescope import Submitter
from grader.classroom.downloads.students import Student
from grader.classroom.roster.people import Person, Roster, parse_roster
from grader.classroom.roster.worksheet import GROUP_HEADINGS
from grader.classroom.sheets import loose_id, read_bytes, squash


class Matches(Struct, frozen=True):
    roster: Roster
    people: dict[str, list[Person]]  # by student id; a team has several
    absent: list[Person]
    unclear: dict[str, list[Person]]  # by student id: those who have that name


class Lists(Struct, frozen=True):
    """All that the run was given to say who is in the class."""

    roster: Matches | None
    worksheet: Matches | None
    scores: Matches | None  # Classroom 50's, from the download

    @property
    def main(self) -> Matches | None:
        return self.roster or self.worksheet or self.scores

    @property
    def guesses(self) -> list[str]:
        """As in `Spreadsheet`."""
        return [each.roster.sheet.guess for each in (self.roster, self.worksheet, self.scores) if each]

    def name_of(self, student: Student) -> str:
        people = self._people(student, self.main)
        listed = people[0].name if len(people) == 1 else ""
        # Canvas's is squashed into one word; the others write a name as well as any list.
        name = (listed or student.name) if student.platform in ("canvas", "plain") else (student.name or listed)
        return "" if name == student.id else name

    def username_of(self, student: Student) -> str:
        if student.platform == "blackboard":
            return student.account
        people = self._people(student, self.roster or self.scores)
        return people[0].id if len(people) == 1 and people[0].id != people[0].name else ""

    def aliases(self, students: Sequence[Student]) -> dict[str, list[str]]:
        """By student, absent ones too: all else that the lists call them or a member of their team."""
        found = {person.id: list(person.ids) for person in self.main.absent} if self.main else {}
        for student in students:
            lists = (self.roster, self.worksheet, self.scores)
            people = [person for each in lists for person in self._people(student, each)]
            found[student.id] = [alias for person in people for alias in (*person.ids, person.name)]
            found[student.id] += [alias for each in student.submitters for alias in (*each.ids, each.name) if alias]
        return found

    def is_late(self, student: Student) -> bool:
        people = (
            person for each in (self.roster, self.worksheet, self.scores) for person in self._people(student, each)
        )
        return student.late or any(person.late for person in people)

    def absent_names(self) -> dict[str, str]:
        return {person.id: person.name for person in self.main.absent} if self.main else {}

    @staticmethod
    def _people(student: Student, matches: Matches | None) -> list[Person]:
        return matches.people.get(student.id, []) if matches else []


def load_lists(students: Sequence[Student], roster: Path | None, worksheet: Path | None, scores: bytes) -> Lists:
    def load(path: Path | None) -> Matches | None:
        return match(parse_roster(path, read_bytes(path)), students) if path else None

    on_roster, on_worksheet, on_scores = load(roster), load(worksheet), None
    from_moodle = any(student.platform == "moodle" for student in students)
    if from_moodle and on_roster and on_roster.roster.worksheet:
        on_worksheet = on_worksheet or on_roster  # the worksheet, given as the roster
    if b"submission_tag" in scores[:1000] and b"\n" in scores.strip():
        on_scores = match(parse_roster(Path("scores.csv"), scores), students)
    return Lists(on_roster, on_worksheet, on_scores)


def match(roster: Roster, students: Sequence[Student]) -> Matches:
    """By id where the two have ids of one kind, and else by a name that only one on each side has."""
    by_id = _IdIndex(roster, students)
    people = {student.id: found for student in students if (found := by_id.find(student))}
    taken = {person.row.number for found in people.values() for person in found}
    free = [person for person in roster.people if person.row.number not in taken]
    by_name = _index(free, lambda person: _name_keys(person.name))
    for student in students:
        if student.id not in people and not by_id.settles(student):
            people[student.id] = by_name.get(squash(student.name or student.account), [])
    claims = Counter(person.row.number for found in people.values() for person in found)
    teams = {student.id for student in students if student.platform == "moodle" and by_id.settles(student)}
    teams |= {student.id for student in students if len(student.submitters) > 1}
    unclear = {
        student: found
        for student, found in people.items()
        if (len(found) > 1 and student not in teams) or any(claims[person.row.number] > 1 for person in found)
    }
    sure = {student: found for student, found in people.items() if found and student not in unclear}
    return Matches(roster, sure, [person for person in roster.people if person.row.number not in claims], unclear)


class _IdIndex:
    """A platform's inner ids are small numbers, so each is looked for only where that kind of id stands."""

    def __init__(self, roster: Roster, students: Sequence[Student]) -> None:
        self.roster, sheet, people = roster, roster.sheet, roster.people
        self.exact = _index(people, lambda person: person.ids)
        self.loose = _index(people, lambda person: (loose_id(each.partition("@")[0] or each) for each in person.ids))
        canvas = sheet.column("canvas id", "id", "user id")
        self.canvas = _index(people, lambda person: [loose_id(person.row[canvas])])
        participant = roster.worksheet.participant if roster.worksheet else None
        self.moodle = _index(people, lambda person: re.findall(r"\d+$", person.row[participant]))
        team = sheet.column(*GROUP_HEADINGS)
        self.teams = _index(people, lambda person: [squash(person.row[team])])
        # Clones are called `<classroom>-<assignment>-<username>`, and any of the three may hold hyphens.
        prefixes = Counter(
            student.account[:cut]
            for student in students
            for cut in (0, *(hyphen.end() for hyphen in re.finditer("-", student.account)))
            if loose_id(student.account[cut:]) in self.loose
        )
        self.prefix = min(prefixes, key=lambda prefix: (-prefixes[prefix], len(prefix)), default="")

    def find(self, student: Student) -> list[Person]:
        if student.platform == "canvas":
            return [p for p in self.canvas.get(student.account, []) if self.roster.is_canvas or _may_be(p, student)]
        if student.platform == "moodle":
            found = [person for person in self.moodle.get(student.account, []) if _may_be(person, student)]
            return (self.settles(student) and self.teams.get(squash(student.name))) or found
        if student.platform == "brightspace":
            return []
        if student.submitters:
            return [person for each in student.submitters for person in self._find_submitter(each)]
        for account in (student.account, student.account.removeprefix(self.prefix)):
            if found := self.exact.get(account) or self.loose.get(loose_id(account), []):
                return found
        return []

    def _find_submitter(self, submitter: Submitter) -> list[Person]:
        """Nothing unless one person fits. A student's number is not Canvas's own id, though it may equal one."""
        number = loose_id(str(submitter.sid or ""))
        others = self.canvas.get(number, []) if self.roster.is_canvas else []
        by_number = [person for person in self.loose.get(number, []) if person not in others]
        found = self.exact.get(submitter.email or "") or by_number
        return found if len(found) == 1 else []

    def settles(self, student: Student) -> bool:
        """Whether the list has the platform's own ids, so that a namesake is someone else."""
        if student.platform == "moodle":
            return self.roster.worksheet is not None
        return student.platform == "canvas" and self.roster.is_canvas


def _may_be(person: Person, student: Student) -> bool:
    """A team's number can equal someone's own, so a name on the row must agree too, if any is legible."""
    name = squash(student.name)
    cells = (squash(cell).rstrip("0123456789") for cell in person.row.cells)
    named = name in _name_keys(person.name) or any(len(cell) > 1 and name.endswith(cell) for cell in cells)
    return named or not person.name or "?" in person.name


def _name_keys(name: str) -> set[str]:
    """`Ana Ruiz`, `Ruiz, Ana` and Canvas's `ruizana` are one name."""
    words = [squash(word) for word in name.replace(",", " ").split()[:8]]
    return {"".join(words[cut:] + words[:cut]) for cut in range(len(words))}


def _index(people: Iterable[Person], keys: Callable[[Person], Iterable[str]]) -> dict[str, list[Person]]:
    index: dict[str, list[Person]] = {}
    for person in people:
        for key in set(keys(person)) - {""}:
            index.setdefault(key, []).append(person)
    return index
