"""`python -m grader`."""

from grader.cli import start

if __name__ == "__main__":
    start()
