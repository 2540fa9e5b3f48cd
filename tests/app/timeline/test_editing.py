"""A correction changes what the person pointed at, and every figure follows."""

import html
import json
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.findings.teaching import teacher_findings
from app.reports.content import About, build_report
from app.review.correcting import store_corrections
from app.store.results import save_result
from app.store.tables import Lecture
from app.timeline.corrections.applying import Correction, corrected
from app.timeline.model import Area, Placement, Result, Span, Stance, TeacherTrace, Timeline
from app.timeline.stance import stance_of
from simulation.talks import spans, talk

SLIDES = [Span(a * 1000, b * 1000, "slide", text=text) for a, b, text in [(0, 51, "A"), (51, 60, "B"), (60, 99, "C")]]


def minute_and_more(**tracks):
    return Timeline("teacher", 100_000, tracks=tracks, recordings=[Placement(0, 100_000, 1.0, tracks=list(tracks))])


def stroke(track, start, end, label=None, text=None, action="assign", anchor=None):
    anchor_ms = None if anchor is None else round(anchor * 1000)
    return Correction(track, round(start * 1000), round(end * 1000), label, text, action, anchor_ms)


def texts(timeline, track, *strokes):
    return [(s.start_ms / 1000, s.end_ms / 1000, s.text) for s in corrected(timeline, strokes).tracks[track]]


def test_a_drag_a_merge_and_a_relabelling_change_only_their_own_slide():
    def after(*strokes):
        return texts(minute_and_more(slide=SLIDES), "slide", *strokes)

    def grow(start, end, anchor):
        return stroke("slide", start, end, "slide", action="grow", anchor=anchor)

    assert after(grow(48, 51, anchor=55)) == [(0, 48, "A"), (48, 60, "B"), (60, 99, "C")]
    assert after(grow(60, 99, anchor=55)) == [(0, 51, "A"), (51, 99, "B")]
    split = stroke("slide", 20, 20, action="split")
    assert after(split, grow(20, 25, anchor=10))[:2] == [(0, 25, "A"), (25, 51, "A")]
    there_and_back = [stroke("slide", 51, 99, label) for label in ("video", "slide")]
    assert after(grow(60, 99, anchor=55), there_and_back[0])[1] == (51, 99, None)
    assert after(grow(60, 99, anchor=55), *there_and_back) == [(0, 51, "A"), (51, 99, "B")]
    # Another analysis found the change of slides a second later than the one that was corrected.
    assert after(grow(48, 50, anchor=55)) == [(0, 48, "A"), (48, 60, "B"), (60, 99, "C")]


SAID = ["Light slows down in glass.", "So the ray bends.", "It bends to the normal."]


@pytest.mark.parametrize(
    "cues",
    [
        [(0, 6, " ".join(SAID))],
        [(0, 3, "Light slows down in glass. So the"), (3, 6, "ray bends. It bends to the normal.")],
        [(1, 3, SAID[0]), (3, 5, SAID[1]), (5, 7, SAID[2])],
        [(0, 1.2, SAID[0]), (1.2, 3.2, SAID[1]), (3.2, 6, SAID[2])],
        [(0, 2.1, SAID[0]), (2.1, 3, "So the"), (3, 4.1, "ray bends."), (4.1, 6, SAID[2])],
    ],
)
@pytest.mark.parametrize("fixed", ["So the beam bends.", "Why does the beam change its direction?"])
def test_a_fixed_sentence_shows_once_however_captions_are_timed(cues, fixed):
    sentences = [Span(round(a * 1000), round(b * 1000), "teacher", text=text) for a, b, text in cues]
    found = [
        text
        for *_, text in texts(
            minute_and_more(transcript=sentences), "transcript", stroke("transcript", 2, 4, text=fixed)
        )
    ]
    assert found == [SAID[0], fixed, SAID[2]]


def test_a_cleared_sentence_leaves_the_rest_of_a_longer_caption():
    timeline = minute_and_more(transcript=[Span(0, 6000, "teacher", text=" ".join(SAID))])
    assert texts(timeline, "transcript", stroke("transcript", 2, 4)) == [(0, 2, SAID[0]), (4, 6, SAID[2])]


def test_a_fix_within_a_japanese_caption_leaves_the_words_around_it():
    timeline = minute_and_more(
        transcript=[Span(0, 6000, "teacher", text="光は遅くなります。線が曲がります。これが屈折です。")]
    )
    found = texts(timeline, "transcript", stroke("transcript", 2, 4, text="光線が曲がります。"))
    assert [text for *_, text in found] == ["光は遅くなります。", "光線が曲がります。", "これが屈折です。"]


def walking_teacher():
    """Stands on the left facing the class for 40 s, walks to the right for 20 s, and stays there."""
    across = [min(max(0.1, 0.1 + 0.04 * (second - 40)), 0.9) for second in range(100)]
    boxes = [(x - 0.05, 0.3, x + 0.05, 0.6) for x in across]
    trace = TeacherTrace(1000, boxes, [int(24 * x) for x in across], [second < 40 for second in range(100)])
    timeline = minute_and_more(
        teacher=[Span(0, 100_000, "explaining")], camera=[Span(0, 100_000, "wide", box=(0, 0, 1, 1))]
    )
    return replace(timeline, stance=stance_of(trace), boards=[Area((0.6, 0.1, 1.0, 0.4))]), boxes


def test_a_relabelled_shot_frames_its_subject():
    timeline, boxes = walking_teacher()
    shots = corrected(timeline, [stroke("camera", 0, 100, "on_teacher")]).tracks["camera"]
    for shot in shots:
        left, top, right, bottom = shot.box
        assert right - left == pytest.approx(bottom - top, abs=1e-3) and right - left < 0.7
        for box in boxes[shot.start_ms // 1000 : shot.end_ms // 1000]:
            assert left <= box[0] and top <= box[1] and box[2] <= right and box[3] <= bottom
    assert corrected(timeline, [stroke("camera", 0, 100, "on_board")]).tracks["camera"][0].box == (0.5, 0, 1, 0.5)
    untraced = replace(timeline, stance=replace(timeline.stance, trace=None))
    [shot] = corrected(untraced, [stroke("camera", 0, 100, "on_teacher")]).tracks["camera"]
    assert shot.box == (0, 0.25, 0.5, 0.75)


def test_where_the_teacher_stood_follows_when_they_were_in_view():
    timeline, _ = walking_teacher()
    assert corrected(timeline, [stroke("teacher", 0, 50, "writing")]).stance == replace(timeline.stance, trace=None)
    gone = [stroke("teacher", 10, 60, "out_of_view")]
    stance = corrected(timeline, gone).stance
    assert (stance.seen_ms, stance.facing_class_ms, stance.places[2], stance.places[21]) == (50_000, 10_000, 0.2, 0.8)
    untraced = replace(timeline, stance=replace(timeline.stance, trace=None))
    assert corrected(untraced, gone).stance == Stance([], 50_000, None)
    assert (
        teacher_findings(corrected(timeline, [stroke("teacher", 0, 100, "out_of_view")]))[0].text
        == "You were not in view."
    )


def test_where_the_teacher_stood_leaves_out_a_break():
    timeline, _ = walking_teacher()
    found = replace(timeline, tracks=timeline.tracks | {"episode": [Span(10_000, 60_000, "break")]})
    stance = corrected(found, []).stance
    assert (stance.seen_ms, stance.facing_class_ms, stance.places[2], stance.places[21]) == (50_000, 10_000, 0.2, 0.8)
    assert corrected(timeline, [stroke("episode", 10, 60, "break")]).stance == stance
    assert corrected(found, [stroke("episode", 10, 60)]).stance == replace(timeline.stance, trace=None)


@st.composite
def any_stroke(draw):
    track, labels = draw(
        st.sampled_from(
            [("slide", ["slide", "video"]), ("camera", ["on_teacher", "wide"]), ("transcript", ["student"])]
        )
    )
    start, end = sorted(draw(st.tuples(st.integers(-5, 105), st.integers(-5, 105))))
    label, text = draw(st.sampled_from([None, *labels])), draw(st.sampled_from([None, "Other words."]))
    action = draw(st.sampled_from(["assign", "grow", "split"]))
    return stroke(track, start, end, label, text, action, draw(st.integers(0, 99)))


@given(st.lists(any_stroke(), max_size=20))
def test_any_strokes_leave_spans_in_order_and_every_shot_framed(strokes):
    timeline, _ = walking_teacher()
    tracks = {"slide": SLIDES, "transcript": [Span(0, 90_000, "teacher", text=" ".join(SAID))]}
    result = corrected(replace(timeline, tracks=timeline.tracks | tracks), strokes)
    for own in result.tracks.values():
        times = [0, *(time for span in own for time in (span.start_ms, span.end_ms)), 100_000]
        assert times == sorted(times) and all(span.length_ms for span in own)
    assert all(shot.box for shot in result.tracks["camera"])


def test_thirty_thousand_shots_are_applied_in_any_order():
    timeline, _ = walking_teacher()
    order = [(7919 * number) % 30_000 for number in range(30_000)]
    labels = ("on_teacher", "on_board", "wide")
    strokes = [Correction("camera", 3 * n, 3 * n + 3, labels[n % 3], action=("assign", "paint")[n % 2]) for n in order]
    shots = corrected(timeline, strokes).tracks["camera"]
    assert [shot.label for shot in shots[:30_000]] == list(labels) * 10_000


def situations_shown(person, url):
    scenes = person.timeline(url)["tracks"]["situation"]
    count = int(re.search(r"<h2>(\d+) situation", person.get(url).text)[1])
    assert count == len({scene["cluster"] for scene in scenes})
    return count, [(scene["start_ms"] // 1000, scene["label"]) for scene in scenes]


def test_fewer_and_more_work_on_the_situations_that_are_shown(site, owner, lesson):
    url = site.lecture_with(owner, lesson)
    stale = re.search(r'situations/count">.*?name="seen" value="(\w+)"', owner.get(url).text, re.S)[1]
    owner.correct(url, "situation", 100, 150, "hands_raised")
    owner.correct(url, "situation", 600, 650, "group_work")
    before = situations_shown(owner, url)
    assert before[0] == 4
    assert owner.submit(f"{url}/situations/count", count=2, seen=stale).status_code == 409

    owner.submit(f"{url}/situations/count", count=3)
    count, scenes = situations_shown(owner, url)
    labels = [label for _, label in scenes]
    assert (count, labels.count("hands_raised"), labels.count("group_work")) == (3, 2, 1)
    owner.submit(f"{url}/situations/count", count=1)
    assert situations_shown(owner, url)[0] == 1
    owner.submit(f"{url}/situations/count", count=4)
    assert situations_shown(owner, url) == before


def test_a_name_does_not_replace_one_that_its_page_has_not_seen(site, owner, lesson):
    url = site.lecture_with(owner, lesson)
    pattern = r'name="cluster" value="(\d+)">\s*<input type="hidden" name="version" value="(\w+)">\s*.*?value="(\w+)"'
    first, second, _ = re.findall(pattern, owner.get(url).text)
    answers = [
        owner.submit(f"{url}/situations/name", cluster=cluster, version=version, seen=seen, name=name).status_code
        for (cluster, version, seen), name in [(first, "Mine"), (first, "Theirs"), (second, "Another")]
    ]
    assert answers == [303, 409, 303]


def history(person, url):
    found = re.search(r"data-seen=\"(\d+)\" data-undo='(.*?)' data-redo='(.*?)'", person.get(url).text)
    return [json.loads(html.unescape(part)) for part in found.groups()]


def test_a_stroke_is_refused_only_where_its_page_has_missed_a_change(site, owner):
    url = site.lecture_with(owner, talk())
    colleague = site.new_user("b@example.edu")
    owner.submit(f"{url}/shares", email="b@example.edu", role="coder")

    def send(query, track, start, end, label, **more):
        sent = {"track": track, "start_ms": 1000 * start, "end_ms": 1000 * end, "label": label} | more
        return owner.act(f"{url}/corrections?{query}", json=[sent]).status_code

    stale = f"seen={history(owner, url)[0]}"
    colleague.correct(url, "behavior", 10, 20, "praise")
    assert send(stale, "behavior", 15, 30, "emphasis") == 409
    assert send(stale, "behavior", 20, 30, "explanation", action="grow", anchor_ms=15_000) == 409
    assert [send(stale, "behavior", 20, 30, "emphasis"), send(stale, "speaker", 10, 20, "student")] == [204, 204]
    fresh = f"seen={history(owner, url)[0]}"
    colleague.act(f"{url}/corrections/undo")
    assert send(fresh, "behavior", 10, 20, "chatting") == 409
    assert send("first_ms=5000", "behavior", 100, 110, "chatting") == 409


def test_undo_takes_back_what_it_names_and_redo_restores_it(site, owner):
    url = site.lecture_with(owner, talk())
    owner.correct(url, "behavior", 10, 20, "praise")
    _, named, _ = history(owner, url)
    assert named["description"] == "Teaching behaviour from 0:10 to 0:20 set to “Praise”"
    owner.correct(url, "behavior", 15, 30, "emphasis")  # in another tab
    both = owner.timeline(url)
    assert owner.act(f"{url}/corrections/undo?revision={named['revision']}").status_code == 409

    def act(*verbs):
        return [owner.act(f"{url}/corrections/{verb}").status_code for verb in verbs]

    assert act("undo", "undo") == [204, 204]
    assert history(owner, url)[1:] == [None, named]
    assert act("redo", "redo", "redo") == [204, 204, 409]
    assert owner.timeline(url) == both
    act("undo")
    owner.correct(url, "behavior", 50, 60, "chatting")
    assert act("redo") == [409]
    assert spans(owner.timeline(url), "behavior")[1] == (10, 20, "praise")


def test_every_link_is_exact_and_states_its_clock(site, owner):
    tracks = {
        "behavior": [Span(10_250, 12_000, "asking_questions")],
        "exchange": [Span(10_250, 12_000, "answered", text="Why glass?")],
        "transcript": [Span(10_250, 12_000, "teacher", text="Why glass?")],
    }
    timeline = replace(minute_and_more(**tracks), recordings=[Placement(3000, 97_000, 1.0)])
    url = site.lecture_with(owner, Result(timeline))
    for path in (url, f"{url}/report", "/search?q=glass"):
        links = re.findall(r'href="[^"]*\?(t=[^"]*)"', owner.get(path).text)
        assert any(link.startswith("t=10.25&") for link in links)
        assert all(re.search(r"&amp;first=3(\.0)?$", link) for link in links)


def test_a_fix_stored_by_the_last_version_fits_the_sentences_of_a_new_analysis(site, owner):
    def heard(*sentences):
        return Result(minute_and_more(transcript=[Span(a, b, "teacher", text=text) for a, b, text in sentences]))

    url = site.lecture_with(owner, heard((2000, 4000, SAID[1])))
    with site.store.session() as db, db.begin():
        lecture = db.get(Lecture, url.rpartition("/")[2])
        store_corrections(db, lecture, lecture.owner, [stroke("transcript", 2, 4, None, "So it bends.", "paint")])
        save_result(db, lecture.shown, heard((0, 6000, " ".join(SAID))))
    assert [span["text"] for span in owner.timeline(url)["tracks"]["transcript"]] == [SAID[0], "So it bends.", SAID[2]]


def test_a_report_cuts_a_table_of_thousands_short():
    slides = [Span(50 * number, 50 * number + 50, "slide") for number in range(1200)]
    sections = build_report(minute_and_more(slide=slides), About("Optics")).appendix
    table, note = next(section.blocks for section in sections if section.title == "Your slides")
    assert (len(table.rows), note.text[:12]) == (1000, "And 200 more")
