import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.timeline.model import Timeline
from tests.helpers.scripts import in_seconds, lecturing, scripted
from worker.pipeline.stage import Inputs
from worker.stages.topics import TOPICS
from worker.stages.topics.division import SHORTEST_TOPIC_MS, Passage, divide
from worker.stages.topics.outline import find_topics

LENSES = lecturing(300, "So the focal length is what we want from a lens.")
WAVES = lecturing(300, "Here the speed of sound depends on the air.")
VAGUE = lecturing(300, "And then we put the box on the table.")


def topics(*script, **details):
    return in_seconds(find_topics(scripted(*script, **details)), "text")


@pytest.mark.parametrize(
    ("language", "first", "second", "titles"),
    [
        ("en", LENSES[0], WAVES[0], ["Focal length", "Speed of sound"]),
        ("ja", "この焦点距離がレンズで決まります。", "ここで電磁誘導が起こります。", ["焦点距離", "電磁誘導"]),
        ("zh", "我们看这个凸透镜的焦距。", "这就是电磁感应了。", ["凸透镜", "电磁感应"]),
    ],
)
def test_a_topic_ends_where_the_words_change_and_is_titled_with_them(language, first, second, titles):
    found = topics(*lecturing(300, first), *lecturing(400, second), language=language)
    assert found == [(0, 300, titles[0]), (300, 700, titles[1])]


def test_an_announcement_names_a_topic_only_if_the_teacher_goes_on_to_it():
    heat = lecturing(296, "Then the entropy of the gas goes up.")
    assert topics(*LENSES, "Now let's talk about entropy.", *heat)[1] == (300, 600, "Entropy")
    assert topics(*LENSES, "Let's talk about holidays.", *WAVES)[1][2] == "Speed of sound"


def test_no_title_is_made_of_everyday_words_and_one_subject_is_not_divided():
    assert topics(*LENSES, *VAGUE) == [(0, 300, "Focal length"), (300, 600, None)]
    assert topics(*VAGUE, *lecturing(300, "So the cat is in the hat.")) == []
    assert topics(*LENSES, *LENSES, *LENSES) == []
    assert topics(*LENSES[:20], *WAVES[:20]) == []


def test_slides_give_titles_without_their_running_head_even_with_no_words():
    titles = ["Thin lenses", "Thin lenses (cont.)", "x = 1/f + 2", "Standing waves", "Example 3", "Standing waves (2)"]
    slides = [(100 * n, 100 * n + 100, "slide", f"Physics 101 · {n}\n{title}") for n, title in enumerate(titles)]
    expected = [(0, 300, "Thin lenses"), (300, 600, "Standing waves")]
    assert topics(*LENSES, *WAVES, slide=slides) == expected
    assert topics(600, slide=slides, language=None) == expected


def test_a_break_belongs_to_no_topic():
    found = topics(*LENSES, 200, *WAVES, episode=[(300, 500, "break")])
    assert found == [(0, 300, "Focal length"), (500, 800, "Speed of sound")]


def test_words_in_another_language_give_no_topics():
    timeline = scripted(*LENSES, *WAVES, language="de")
    output = TOPICS.label(Inputs(timeline.duration_ms, {Timeline: timeline}))
    assert (output.tracks, list(output.not_assessed)) == ({}, ["topics"])


@given(st.lists(st.tuples(st.integers(1, 1500), st.lists(st.integers(0, 5)), st.floats(-30, 60)), min_size=1))
def test_any_passages_are_divided_into_topics_that_are_long_enough(rows):
    passages, end_ms = [], 0
    for seconds, terms, gain in rows:
        passages.append(Passage(end_ms, terms, gain))
        end_ms += 1000 * seconds
    starts_ms = [passages[index].start_ms for index in divide(passages, end_ms)]
    lengths_ms = [end - start for start, end in zip(starts_ms, [*starts_ms[1:], end_ms], strict=True)]
    assert starts_ms[0] == 0
    assert len(starts_ms) == 1 or min(lengths_ms) >= SHORTEST_TOPIC_MS
