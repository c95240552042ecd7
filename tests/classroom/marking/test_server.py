import pytest

from grader.cli import main


@pytest.mark.parametrize(
    ("method", "path", "headers"),
    [
        ("GET", "/", {}),
        ("GET", "/wrong/students", {}),
        ("GET", "/tökén/", {}),
        ("GET", "/token/", {"Host": "other.invalid"}),
        ("GET", "/token/", {"Origin": "http://other.invalid"}),
        ("POST", "/token/update", {}),
        ("POST", "/token/update", {"Origin": "null"}),
        ("POST", "/token/update", {"Origin": "http://localhost:81"}),
    ],
)
def test_a_request_without_the_token_or_from_another_site_is_refused(graded, marker, method, path, headers):
    response = marker().client.open(path, method=method, headers=headers)
    assert response.status_code == 403
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]


def test_a_students_file_is_only_ever_a_download(graded, marker):
    grace = marker()
    address = f"/token/file?student={grace.desk.alias('ada')}&path="
    response = grace.client.get(address + "solution.py")
    assert (response.mimetype, response.headers["Content-Disposition"]) == ("application/octet-stream", "attachment")
    assert grace.client.get(address + "../../key").status_code == 404


def test_without_the_extra_the_command_says_what_to_install(graded, monkeypatch, capsys):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    assert main(["mark", str(graded.out)]) == 2
    assert "pip install flask waitress" in capsys.readouterr().err


def test_a_folder_that_batch_did_not_write_is_refused(tmp_path, capsys):
    assert main(["mark", str(tmp_path)]) == 2
    assert "not an output folder" in capsys.readouterr().err
