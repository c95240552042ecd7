"""Honest notebooks give the same values under a real kernel and in both kinds of sandbox."""

from contextlib import closing
from pathlib import Path

import nbformat
import pytest
import yaml
from nbclient import NotebookClient

from grader.assignments import load_key, read_submission
from grader.harness.grading import Grader
from grader.harness.options import Options

STYLES = yaml.safe_load(Path(__file__).with_name("notebook_styles.yaml").read_text(encoding="utf-8"))
ASSIGNMENT = {
    "assignment.yaml": "{id: styles, title: Styles, reference: solution.py, packages: [numpy, matplotlib]}",
    "solution.py": "answer = 0",
    "1.yaml": """{id: answer, title: It, kind: function, prompt: Set it., call: repr(answer),
        groups: [{name: all, points: 1, cases: [{}]}]}""",
}


@pytest.fixture(scope="module")
def in_kernel(tmp_path_factory):
    """Each style's notebook as Jupyter saves it, and its answer."""
    cells = {name: [nbformat.v4.new_code_cell(source) for source in sources] for name, sources in STYLES.items()}
    probes = {name: nbformat.v4.new_code_cell("print(repr(answer))\n%reset -f") for name in STYLES}
    whole = nbformat.v4.new_notebook()
    whole.cells = [cell for name in STYLES for cell in (*cells[name], probes[name])]
    folder = tmp_path_factory.mktemp("kernel")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IPYTHONDIR", str(folder / "profile"))
        NotebookClient(whole, timeout=120, allow_errors=True, resources={"metadata": {"path": folder}}).execute()
    return {
        name: (nbformat.writes(nbformat.v4.new_notebook(cells=cells[name])), probes[name].outputs[0].text.strip())
        for name in STYLES
    }


@pytest.fixture(scope="module", params=["fork", "subprocess"])
def in_sandbox(request, observe, write, unpack, tmp_path_factory):
    """The answer that some files give in the sandbox, and the statements that were skipped."""
    key = load_key(str(write(tmp_path_factory.mktemp("styles"), ASSIGNMENT)))

    def run(files):
        seen = observe(grader, read_submission("ada", unpack(files), key))
        return seen.outcomes["answer"][0].value, seen.loaded.skipped

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADER_RUNNER", request.param)
        with closing(Grader(key, Options())) as grader:
            yield run


@pytest.mark.parametrize("style", STYLES)
def test_a_notebook_gives_the_kernels_answer_with_nothing_skipped(in_kernel, in_sandbox, style):
    saved, answer = in_kernel[style]
    assert in_sandbox({"lab.ipynb": saved}) == (answer, [])


def test_a_notebook_saved_as_a_script_keeps_the_code_in_its_magics(in_sandbox):
    script = "# In[1]:\n\n" + "\n".join(STYLES["get_ipython"][:2]) + "\nanswer = b, c\n"
    assert in_sandbox({"solution.py": script}) == ("(2, 3)", [])


def test_after_pylab_pythons_sum_and_max_work_as_they_do_with_an_older_numpy(in_sandbox, notebook):
    code = "answer = sum(n for n in (1, 2)), max(['a', 'bb'], key=len), min(3, 2), int(sum([[1, 2]]))"
    assert in_sandbox({"lab.ipynb": notebook("%pylab inline", code)}) == ("(3, 'bb', 2, 3)", [])


def test_a_notebook_can_run_another(in_sandbox, notebook):
    files = {"lab.ipynb": notebook("%run tools.ipynb", "answer = K"), "tools.ipynb": notebook("%time K = 2")}
    assert in_sandbox(files) == ("2", [])


def test_an_output_is_found_by_the_number_beside_its_cell(in_sandbox, notebook):
    cells = {"source": "6 * 7", "execution_count": 8}, {"source": "answer = Out[8], _8", "execution_count": 9}
    assert in_sandbox({"lab.ipynb": notebook(*cells)}) == ("(42, 42)", [])


def test_a_report_quotes_a_magic_as_it_was_typed(grade, lab, notebook):
    (note,) = grade({"lab.ipynb": notebook("%timeit 1 / 0")}, lab)["notes"]
    assert "%timeit 1 / 0" in str(note)
