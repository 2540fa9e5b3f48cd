import ast
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

import app
from app.timeline.message_texts import TEXTS
from app.timeline.messages import Message, paragraph
from app.timeline.model import TIMELINE, Span, Timeline

SOURCE = Path(app.__file__).parents[1]


@given(st.text())
def test_a_message_is_stored_by_its_key_and_exported_as_a_sentence(name):
    why = paragraph([Message("no_voice"), Message("lasts", length_ms=31_000)])
    timeline = Timeline(
        None, 1, warnings=[Message("not_aligned", name=name)], tracks={"speaker": [Span(0, 1, "a", why=why)]}
    )
    timeline = timeline.without("slides", Message("no_picture"))
    stored, exported = timeline.to_stored(), timeline.to_json()
    assert stored["not_assessed"] == {"slides": {"key": "no_picture", "values": {}}}
    assert TIMELINE.validate_python(stored) == timeline
    assert exported["not_assessed"] == {"Slides": "The recording has no picture."}
    assert exported["tracks"]["speaker"][0]["why"] == "No voice is heard. It lasts 31\u00a0s."
    assert exported["warnings"][0].startswith(f"{name} could not be aligned")


def test_a_sentence_that_an_earlier_version_stored_is_shown_as_it_is():
    timeline = TIMELINE.validate_python({"view": None, "duration_ms": 1, "warnings": ["{a}.mp4 is cut off."]})
    assert timeline.to_json()["warnings"] == ["{a}.mp4 is cut off."]


def test_every_message_in_the_source_has_its_text_and_its_values():
    files = [path for package in ("app", "worker") for path in (SOURCE / package).rglob("*.py")]
    calls = [
        node
        for path in files
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Message"
    ]
    literal = [call for call in calls if isinstance(call.args[0], ast.Constant)]
    assert len(literal) > 40
    for call in literal:
        text = TEXTS[call.args[0].value]
        assert all(f"{{{keyword.arg}" in text for keyword in call.keywords)
        assert text.count("{") == len(call.keywords), text
