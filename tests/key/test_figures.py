import jinja2
import pytest

from grader.key import figures
from grader.key.figures import render_figure


def test_a_figure_imports_others_and_escapes_its_values():
    templates = {
        "figures/a.svg": "{% import 'figures/parts.jinja' as parts %}<svg>{{ parts.label(got) }}</svg>",
        "figures/parts.jinja": "{% macro label(text) %}<text>{{ text }}</text>{% endmacro %}",
    }
    assert render_figure(templates, "figures/a.svg", {"got": "<b>"}) == "<svg><text>&lt;b&gt;</text></svg>"


def test_a_students_number_cannot_make_a_figure_endless():
    with pytest.raises(OverflowError):
        render_figure({"a": "{% for n in range(got) %}.{% endfor %}"}, "a", {"got": 10**12})


def test_a_template_is_compiled_once_and_again_when_it_changes(monkeypatch):
    assert render_figure({"a": "{{ 1 }}"}, "a", {}) == "1"
    assert render_figure({"a": "{{ 2 }}"}, "a", {}) == "2"
    figures._figures.cache_clear()
    monkeypatch.delattr(jinja2.Environment, "compile")
    assert render_figure({"a": "{{ 1 }}"}, "a", {}) == "1"


def test_a_cache_that_cannot_be_written_does_no_harm(monkeypatch, write, tmp_path):
    monkeypatch.setenv("GRADER_CACHE", str(write(tmp_path, {"file": ""}) / "file" / "cache"))
    assert render_figure({"b": "{{ 3 }}"}, "b", {}) == "3"
