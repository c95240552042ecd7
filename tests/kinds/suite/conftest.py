import pytest
import yaml


@pytest.fixture(scope="session")
def make_suite(write, tmp_path_factory):
    """An assignment with one suite, `work`, about work.py. Files named *_test.py are its tests unless `spec` says."""

    def make(reference, files, settings=None, **spec):
        tests = [name for name in files if name.endswith("_test.py")]
        exercise = {"id": "work", "title": "Work", "kind": "suite", "file": "work.py", "prompt": "Do it."}
        assignment = {"id": "lab", "title": "Lab", "reference": "reference/work.py", **(settings or {})}
        specs = {
            "assignment.yaml": yaml.safe_dump(assignment),
            "1-work.yaml": yaml.safe_dump(exercise | {"tests": tests} | spec),
            "reference/work.py": reference,
        }
        return write(tmp_path_factory.mktemp("suite"), specs | files)

    return make
