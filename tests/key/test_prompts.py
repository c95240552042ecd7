import pytest

from grader.key.prompts import render_text


def test_mathematics_becomes_mathml_and_money_stays_money():
    html = render_text("For $p_i$, pay $5 or $10.\n\n$$\\frac{1}{2}$$").html
    assert "$5 or $10" in html
    assert "<msub>" in html
    assert '<math display="block">' in html


def test_bad_mathematics_is_an_error_that_quotes_it():
    with pytest.raises(ValueError, match=r"\\frak\{"):
        render_text("So $\\frak{$.")


def test_html_stays_text_and_tables_work():
    html = render_text("<script>x</script> $\\text{<b>}$\n\n| a |\n|---|\n| 1 |").html
    assert "<script" not in html
    assert "<b>" not in html
    assert "<td>1</td>" in html


def test_a_figure_is_inlined_with_its_description():
    html = render_text('![A "tree"](<figures/a é.svg> "tree(2)")', lambda *given: f"<svg>{given}</svg>").html
    assert "<svg>('figures/a é.svg', 'tree(2)')</svg>" in html
    assert 'aria-label="A &quot;tree&quot;"' in html


@pytest.mark.parametrize("address", ["https://example.org/a.png", "//example.org/a.png"])
def test_a_remote_image_becomes_a_link(address):
    assert render_text(f"![plot]({address})").html == f'<p><a href="{address}">plot</a></p>\n'
