"""Who is in a download, and which of their files count."""

import re
import warnings
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.classroom.downloads.layouts import READERS, read_labels
from grader.classroom.downloads.listing import list_download
from grader.classroom.downloads.students import find_students, safe_id
from grader.classroom.job import read_files
from grader.errors import UsageError


@pytest.fixture(params=["folder", "zip", "zipped folder"])
def find(request, tmp_path, write, zipped):
    def run(files, asked=()):
        path = tmp_path / "download.zip"
        if request.param == "folder":
            path = write(tmp_path / "class", files)
        else:
            above = "download/" if request.param == "zipped folder" else ""
            path.write_bytes(zipped({above + name: content for name, content in files.items()}))
        return find_students(list_download(path, []), asked=asked)

    return run


def contents(cohort):
    return {student.id: read_files(student).contents for student in cohort.students}


def test_each_entry_of_a_plain_class_is_a_student(find, zipped):
    litter = dict.fromkeys([".expected.yaml", "__MACOSX/._ada", "Thumbs.db"], "")
    cohort = find(
        {
            "ada/solution.py": "a",
            "b.o.py.txt": "b",
            "cy_2026_10_lab.py": "c",
            "Zoe\u0308.zip": zipped({"z.py": "z"}),
        }
        | litter
        | {"README.md": ""}
    )
    assert contents(cohort) == {
        "Zoë": {"Zoë.zip/z.py": b"z"},
        "ada": {"solution.py": b"a"},
        "b.o": {"b.o.py.txt": b"b"},
        "cy_2026_10_lab": {"cy_2026_10_lab.py": b"c"},
    }
    assert list(cohort.not_graded) == ["README.md"]


def test_a_class_of_one_is_not_taken_for_a_wrapping_folder(find):
    assert list(contents(find({"ada/solution.py": "", "ada/helper.py": ""}))) == ["ada"]


@pytest.mark.parametrize("other", ["ada.ipynb", "ADA.zip", "ada/solution.py"])
def test_two_entries_with_one_id_are_refused(find, other):
    with pytest.raises(UsageError, match="are both the student"):
        find({"ada.py": "", other: ""})


@pytest.mark.parametrize(
    ("name", "student", "file", "late"),
    [
        ("ruiz_ana_late_4021_99310_lab_1_2-1.py", "4021", "lab_1_2.py", True),
        ("group7_4021_99310_data-1.csv", "4021", "data-1.csv", False),
        ("LATE_anon_x7Qz1_99310_lab.py", "anon_x7Qz1", "lab.py", True),
        ("Participant_731_assignsubmission_file_my_lab.py", "731", "my_lab.py", False),
        ("Lab 1_aruiz_attempt_2026-10-05-14-03-59_lab.py", "aruiz", "lab.py", False),
        ("5120-884 - Ana - Maria Ruiz - Oct 5, 2026 203 PM - lab - 2026.py", "5120", "lab - 2026.py", False),
    ],
)
def test_a_platforms_name_gives_the_student_and_their_file(find, name, student, file, late):
    cohort = find({name: "x"})
    assert contents(cohort) == {student: {file: b"x"}}
    assert cohort.students[0].late == late


@pytest.mark.parametrize("then", [" - ", "/"])
def test_brightspace_joins_code_and_answers_that_were_uploaded_apart(find, then):
    times = {
        f"Sep 30, 2026 1159 PM{then}solution.py": "old",
        f"Oct 1, 2026 1205 AM{then}lab.ipynb": "new",
        f"Oct 1, 2026 1205 AM{then}answers.yaml": "old",
        f"Oct 1, 2026 100 AM{then}answers.yaml": "a",
    }
    cohort = find({f"5-8 - Ana Ruiz - {time}": text for time, text in times.items()})
    assert contents(cohort) == {"5": {"answers.yaml": b"a", "lab.ipynb": b"new"}}


def test_brightspace_joins_the_files_of_a_week_that_were_uploaded_apart(find):
    uploads = {"100 PM - fuel.py": "old", "105 PM - tip.py": "tip", "110 PM - Fuel.py": "new"}
    cohort = find({f"5-8 - Ana - Oct 1, 2026 {name}": text for name, text in uploads.items()}, ["fuel.py", "tip.py"])
    assert contents(cohort) == {"5": {"Fuel.py": b"new", "tip.py": b"tip"}}


def test_a_later_upload_without_the_solution_is_pointed_out(find):
    cohort = find({f"5-8 - Ana - Oct 1, 2026 {name}": "" for name in ("100 PM - solution.py", "105 PM - helper.py")})
    assert cohort.students[0].doubt.endswith("has the file solution.py")


def test_on_canvas_a_browsers_copy_of_a_file_is_a_version_of_it(find):
    cohort = find({"ruizana_4_90_solution.py": "old", "ruizana_4_91_solution (1).py": "new"})
    assert contents(cohort) == {"4": {"solution (1).py": b"new"}}


def test_uploads_whose_order_is_unknown_are_not_guessed_at(find):
    cohort = find({f"5-8 - Ana Ruiz - {day} okt. 2026 1403 - solution.py": "" for day in (9, 10)})
    assert "latest is not known" in read_files(cohort.students[0]).problem


@given(st.text(min_size=1) | st.sampled_from(["..", "CON", "nul.txt", "a.", "a/b", "王" * 90]))
def test_an_id_is_a_folder_name_even_on_windows(name):
    safe = safe_id(name, windows=True)
    assert re.fullmatch(r'[^<>:"/\\|?*\x00-\x1f]+', safe)
    assert safe == safe.strip(". ")
    assert len(safe.encode()) <= 120
    assert safe.split(".")[0].upper() not in ("CON", "NUL")
    assert safe != safe_id(name + "?", windows=True)


def test_elsewhere_an_id_is_the_entrys_own_name():
    names = ["John Smith Jr.", "Con", "'t Hooft", '=HYPERLINK("x")', "<img src=x>"]
    assert [safe_id(name, windows=False) for name in names] == names
    assert safe_id("../a", windows=False).startswith("_._a-")


@given(st.lists(st.sampled_from(["_", "1", " - ", "a", "-", "2026", "_attempt_", "_assignsubmission_", "\n"])))
def test_no_name_breaks_a_reader(pieces):
    for platform in ("canvas", *READERS):
        assert all(label.owner for label in read_labels(platform, ["".join(pieces)]).values())


@pytest.mark.needs_posix
def test_links_are_listed_and_never_followed(tmp_path, write):
    write(tmp_path, {"class/ada/solution.py": "a", "class/bob/notes.txt": "", "secret/solution.py": "s"})
    (tmp_path / "class/bob/solution.py").symlink_to(tmp_path / "class/ada/solution.py")
    (tmp_path / "class/eve").symlink_to(tmp_path / "secret")
    cohort = find_students(list_download(tmp_path / "class", []))
    assert contents(cohort) == {"ada": {"solution.py": b"a"}, "bob": {"notes.txt": b""}}
    assert "link" in cohort.not_graded["eve"]


def test_the_runs_own_files_are_no_students(tmp_path, write):
    files = ["ada.py", "graded/grades.csv", "list.txt", "last-week/.batch/run.json"]
    write(tmp_path, dict.fromkeys(files, ""))
    cohort = find_students(list_download(tmp_path, [tmp_path / "graded", tmp_path / "list.txt"]))
    assert [student.id for student in cohort.students] == ["ada"]


def test_a_bad_member_of_the_download_fails_its_student_alone(tmp_path):
    path = tmp_path / "download.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about the repeated name
        archive.writestr("ada/solution.py", "old")
        archive.writestr("ada/solution.py", "new")
        archive.writestr("bob/../ada/solution.py", "planted")
        archive.writestr("cy/solution.py", b"#" * 3_000_000)
        archive.writestr("../dee/solution.py", "")
    cohort = find_students(list_download(path, []))
    ada, bob, cy = map(read_files, cohort.students)
    assert ada.contents == {"solution.py": b"new"}
    assert "leads out" in bob.problem
    assert "larger than the limit" in cy.problem
    assert sorted(cohort.not_graded) == ["../dee/solution.py", "ada/solution.py"]


def test_a_zip_that_does_not_say_its_names_are_utf8_is_read_rightly(tmp_path, zipped):
    path = tmp_path / "download.zip"
    path.write_bytes(zipped({"ZoXX.py": ""}).replace(b"ZoXX", "Zoë".encode()))
    assert [entry.name for entry in list_download(path, []).entries] == ["Zoë.py"]
