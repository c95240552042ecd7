"""Reading class lists, and finding submissions in them."""

from pathlib import Path

import pytest

from grader.classroom.downloads.students import Student
from grader.classroom.roster.matching import match
from grader.classroom.roster.people import parse_roster
from grader.errors import UsageError

ROSTER = "username,first_name,last_name\r\nzm,Zoë,Müller\r\n007,James,O’Neil\r\n"


def roster(text):
    return parse_roster(Path("roster.csv"), text if isinstance(text, bytes) else text.encode())


def matched(text, *students):
    found = match(roster(text), students)
    return {student: [person.id for person in people] for student, people in found.people.items()}


def plain(name):
    return Student(id=name, account=name)


def on(platform, account, name):
    return Student(id=account, account=account, name=name, platform=platform)


@pytest.mark.parametrize(
    "saved",
    [
        ROSTER.encode("utf-8-sig"),
        ROSTER.replace(",", ";").encode("cp1252"),
        ROSTER.replace(",", "\t").encode("utf-16"),
        ROSTER.replace("\r\n", "\r"),
        ROSTER + "Total,2,\n",
        "sep=;\n" + ROSTER.replace(",", ";"),
        "Class list, autumn\n\n" + ROSTER.replace("\r\n", ",,\n,,,,\n"),
        ROSTER.replace("username,first_name,last_name", '"Username", First Name ,LAST NAME'),
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(saved):
    assert [(p.id, p.name) for p in roster(saved).people] == [("zm", "Zoë Müller"), ("007", "James O’Neil")]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"PK\x03\x04", "workbook"),
        (b"", "no column that names"),
        ("colour,size\nred,1\n", "no column that names"),
        ("username,name\n", "lists no students"),
        ('username,name\nada,"Ada\nbob,Bob\n', "row 2: a cell opens"),
    ],
)
def test_an_unfit_roster_is_refused_with_the_cause(saved, cause):
    with pytest.raises(UsageError, match=cause):
        roster(saved)


def test_a_bare_list_needs_no_header():
    assert matched("ada\nbob\n", plain("ada"), plain("Bob")) == {"ada": ["ada"], "Bob": ["bob"]}


def test_a_folder_is_found_by_id_email_or_name():
    text = "id,email,name\n7,x@example.edu,X\n8,bo@example.edu,Bo\n9,y@example.edu,Zoë Müller\n"
    found = matched(text, plain("007"), plain("bo"), plain("muller_zoe"), plain("stranger"))
    assert found == {"007": ["7"], "bo": ["8"], "muller_zoe": ["9"]}


def test_a_clone_is_not_given_to_a_username_that_merely_ends_its_name():
    clones = map(plain, ["lab-2-ana-ruiz", "lab-2-bo", "lab-2-cy"])
    assert matched("username\nruiz\nbo\ncy\n", *clones) == {"lab-2-bo": ["bo"], "lab-2-cy": ["cy"]}


def test_a_platforms_number_is_not_taken_for_a_student_number():
    text = "id,name\n4021,Bo Lind\n5,Ana Ruiz\n"
    assert matched(text, on("canvas", "4021", "ruizana")) == {"4021": ["5"]}
    assert matched(text, on("brightspace", "4021", "Ana Ruiz")) == {"4021": ["5"]}


def test_two_submissions_never_share_a_person():
    assert matched("id,name\n5,Ana Ruiz\n", on("moodle", "1", "Ana Ruiz"), on("moodle", "2", "Ana Ruiz")) == {}


def test_a_moodle_team_goes_to_its_members_and_not_to_whoever_has_its_number():
    rows = [
        f"Participant {n},P{name},{team},,10,Yes,-"
        for n, name, team in ((1, "a", "Red"), (2, "b", "Red"), (3, "c", "Blue"))
    ]
    text = "\n".join(["Identifier,Full name,Group,Grade,Maximum Grade,Grade can be changed,Modified", *rows])
    assert matched(text, on("moodle", "3", "Red")) == {"3": ["Participant 1", "Participant 2"]}
    assert matched(text.replace("Group", "班"), on("moodle", "3", "Red")) == {}


def test_blind_marking_matches_by_participant():
    text = "Identifier,Status,Grade,Maximum Grade,Grade can be changed,Modified\n"
    text += "Participant 9,Submitted,,10,Yes,-\n"
    assert matched(text, on("moodle", "9", "Participant")) == {"9": ["Participant 9"]}


@pytest.mark.parametrize(
    ("header", "cells", "name"),
    [
        ("Identifier,Status,Grade,Maximum Grade", "Submitted", ""),
        ("Identifier,Status,Group,Grade,Maximum Grade", "Submitted,Red", ""),
        ("Tunniste,Tila,Arviointi,Maksimi", "Palautettu", ""),
        ("Tunniste,Koko nimi,Tila,Arviointi,Maksimi", "Aino Aho,Palautettu", "Aino Aho"),
    ],
)
def test_a_blind_worksheets_status_is_no_ones_name(header, cells, name):
    (person,) = roster(f"{header},Changeable,Modified\nParticipant 9,{cells},,10,Yes,-\n").people
    assert (person.id, person.name) == ("Participant 9", name)
