import pytest

from grader.cli import main


@pytest.fixture
def command(capsys):
    """Run a command in this process, and give its exit status and all that it printed."""

    def run(*args):
        status = main([str(arg) for arg in args])
        return status, "".join(capsys.readouterr())

    return run
