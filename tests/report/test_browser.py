"""A real report, made by `grader check`, as headless Chromium shows it."""

import pytest

SOLUTION = """
import numpy as np
print("<script>window.ran = 'loading'</script>")
open("<img src=missing.png onerror=\\"window.ran = 'skipped'\\">")

def entropy(y):
    print("</pre><script>window.ran = 'output'</script>")  # </pre><script>window.ran = 'source'</script>
    raise ValueError("<script>window.ran = '" + "exception'</script>")

def information_gain(parent, left, right):
    return "<script>window.ran = '" + "value'</script>"

def best_split(X, y):
    return 0, float(X[0, 0])
"""
ANSWERS = """
entropy-by-hand: <script>window.ran = 'number'</script>
overfitting:
  why: </code><script>window.ran = 'answer'</script>
"""

# The least contrast of any text with what lies behind it, as WCAG defines it.
CONTRAST = """() => {
  const pen = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
  const light = colours => {
    for (const colour of colours) { pen.fillStyle = colour; pen.fillRect(0, 0, 1, 1); }
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data]
      .map(v => v / 255).map(v => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = e => e ? [...behind(e.parentElement), getComputedStyle(e).backgroundColor] : ["white"];
  const texts = [...document.querySelectorAll("body *:not(svg *)")]
    .filter(e => [...e.childNodes].some(n => n.nodeType == Node.TEXT_NODE && n.data.trim()));
  const ratios = texts.map(e => light([getComputedStyle(e).color]) / light(behind(e)));
  return {least: Math.min(...ratios.map(r => Math.max(r, 1 / r))), dark: light(behind(document.body)) < 0.2};
}"""


@pytest.fixture(scope="module")
def report(cli, write, tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("work"), {"solution.py": SOLUTION, "answers.yaml": ANSWERS})
    done = cli("check", "-a", "decision-trees", cwd=folder)
    assert done.returncode == 1, done.stderr
    return (folder / "feedback" / "report.html").as_uri()


@pytest.fixture
def visit(browser, report):
    """Open the report offline; give the page and the addresses that it asked for."""
    contexts = []

    def open_report(**options):
        contexts.append(browser.new_context(offline=True, **options))
        page, requests = contexts[-1].new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report)
        return page, requests

    yield open_report
    for context in contexts:
        context.close()


def test_a_students_html_is_shown_as_text_and_nothing_is_requested(visit, report):
    page, requests = visit(bypass_csp=True)  # the escaping must hold by itself
    for summary in page.locator("details:not([open]) > summary").element_handles():
        summary.evaluate("summary => summary.click()")
    text = page.inner_text("body")
    for place in ("loading", "output", "source", "exception", "value", "number", "answer"):
        assert f"<script>window.ran = '{place}'</script>" in text
    assert "<img src=missing.png" in text
    assert page.locator("script, img").count() == 0
    assert page.evaluate("window.ran") is None
    assert requests == [report]


def test_the_policy_would_stop_a_script(visit):
    page, _ = visit()
    add = "document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))"
    page.evaluate(add)
    assert page.evaluate("window.ran") is None


def test_mathematics_figure_and_failing_line_show_without_javascript(visit):
    page, _ = visit(java_script_enabled=False)
    fraction = page.locator("#exercise-information-gain mfrac").first
    above, below = (fraction.locator("> *").nth(index).bounding_box() for index in (0, 1))
    assert above["y"] < below["y"]
    assert page.locator("#exercise-best-split > .figure svg").first.bounding_box()["height"] > 50
    assert "raise ValueError" in page.locator("#exercise-entropy mark").first.inner_text()


def test_the_page_fits_a_phone(visit):
    page, _ = visit(viewport={"width": 320, "height": 640})
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 320


@pytest.mark.parametrize(
    ("scheme", "media", "dark"),
    [("light", "screen", False), ("dark", "screen", True), ("dark", "print", False)],
)
def test_text_is_legible_in_light_in_dark_and_on_paper(visit, scheme, media, dark):
    page, _ = visit()
    page.emulate_media(color_scheme=scheme, media=media)
    measured = page.evaluate(CONTRAST)
    assert measured["dark"] == dark
    assert measured["least"] >= 4.5


def test_folded_output_is_printed(visit):
    page, _ = visit()
    output = page.locator("#exercise-entropy > details > pre")
    assert not output.evaluate("pre => pre.checkVisibility()")
    page.emulate_media(media="print")
    assert output.evaluate("pre => pre.checkVisibility()")


def test_the_keyboard_leads_to_the_first_fix_and_opens_what_is_folded(visit):
    page, _ = visit()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.locator(":target").get_attribute("id") == "exercise-entropy"
    for _ in range(5):
        if not page.locator("summary:focus").count():
            page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.locator("#exercise-entropy table.steps").is_visible()
