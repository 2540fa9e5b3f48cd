import io
import re
from concurrent.futures import ThreadPoolExecutor

import av
import cv2
import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader

from app.timeline.corrections.applying import Correction, corrected
from app.timeline.labels import TRACKS
from app.timeline.spans import span_at
from simulation import voices
from simulation.talks import spans, talk
from tests.helpers.captions import srt
from tests.helpers.storage import files_of

TALK = talk().timeline
TIMES = st.integers(-20_000, 620_000)


@st.composite
def corrections(draw):
    track = draw(st.sampled_from(list(TRACKS.values())))
    label = draw(st.sampled_from([None, *(label.key for label in track.labels)]))
    start, end = sorted([draw(TIMES), draw(TIMES)])
    return Correction(track.key, start, end, label, action=draw(st.sampled_from(["paint", "extend", "split"])))


@given(st.lists(corrections(), max_size=12), st.integers(0, 599_000))
def test_any_corrections_leave_sound_tracks_and_the_last_one_shows(earlier, time):
    timeline = corrected(TALK, [*earlier, Correction("behavior", time, time + 1000, "praise")])
    for own in timeline.tracks.values():
        times = [0, *(time for span in own for time in (span.start_ms, span.end_ms)), timeline.duration_ms]
        assert times == sorted(times)
        assert all(span.length_ms for span in own)
    assert (span_at(timeline.tracks["behavior"], time).label, TALK) == ("praise", talk().timeline)


def test_split_relabel_extend_and_undo(site, owner):
    url = site.lecture_with(owner, talk())
    before = owner.timeline(url)
    owner.correct(url, "behavior", 50, 50, action="split")
    owner.correct(url, "behavior", 50, 200, "emphasis")
    owner.correct(url, "behavior", 40, 50, "emphasis", action="extend")
    after = owner.timeline(url)
    assert spans(after, "behavior")[:3] == [
        (0, 40, "explanation"),
        (40, 200, "emphasis"),
        (200, 204, "asking_questions"),
    ]
    assert [span.get("corrected") for span in after["tracks"]["behavior"][1:3]] == [True, None]
    assert [owner.act(f"{url}/corrections/undo").status_code for _ in range(4)] == [204, 204, 204, 409]
    assert owner.timeline(url) == before
    for stroke in [
        ("behavior", 5, 5, "praise"),
        ("behavior", 0, 5, "writing"),
        ("x", 0, 5),
        ("link", 700, 800, "summary"),
    ]:
        assert owner.correct(url, *stroke).status_code == 422


def test_a_correction_reaches_links_figures_and_exports_at_once(site, owner):
    url = site.lecture_with(owner, talk())
    assert spans(owner.timeline(url), "link")[0][2] == "knowledge_teaching"
    owner.correct(url, "behavior", 0, 200, "responding_evaluation")
    owner.correct(url, "transcript", 200, 204, text="Which way does the beam turn?")
    assert spans(owner.timeline(url), "link")[0][2] == "evaluation"
    printed = "".join(
        page.extract_text() for page in PdfReader(io.BytesIO(owner.get(f"{url}/report.pdf").content)).pages
    )
    texts = [
        printed,
        *(owner.get(f"{url}/{path}").text for path in ("report", "exports/timeline.csv", "exports/timeline.eaf")),
    ]
    assert all("beam turn" in text and "it bend?" not in text for text in texts)
    assert "<mark>beam</mark>" in owner.get("/search?q=BEAM").text


def test_two_people_at_once_lose_nothing_and_undo_only_their_own(site, owner):
    url = site.lecture_with(owner, talk())
    colleague = site.new_user("b@example.edu")
    owner.submit(f"{url}/shares", email="b@example.edu", role="coder")

    def code(person, first, label):
        return [person.correct(url, "behavior", start, start + 5, label).status_code for start in range(first, 100, 20)]

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(code, (owner, colleague), (0, 10), ("praise", "emphasis"))) == [[204] * 5] * 2
    owner.act(f"{url}/corrections/undo")
    found = [
        (start, label) for start, _, label in spans(owner.timeline(url), "behavior") if label in ("praise", "emphasis")
    ]
    assert found == [(start, "emphasis" if start % 20 else "praise") for start in range(0, 100, 10) if start != 80]


def test_corrections_survive_another_analysis_and_fixed_words_are_coded_again(site, owner, tmp_path):
    url = owner.upload(voices.save(tmp_path / "a.wav", voices.quiet(10)).read_bytes()).json()["url"]
    lines = ["Light slows down in glass.", "So the ray bends.", "It bends towards the normal.", "That is refraction."]
    owner.upload(srt(*(f"Teacher: {line}" for line in lines)), "a.srt", f"{owner.recordings(url)[0]}/captions")
    site.work()
    owner.correct(url, "transcript", 2, 4, text="So which way does the ray bend?")
    owner.correct(url, "speaker", 4, 6, "student")
    owner.correct(url, "behavior", 6, 8, "emphasis")
    for again in (False, True):
        if again:
            owner.submit(f"{url}/analyse")
        site.work()
        timeline = owner.timeline(url)
        assert [label for *_, label in spans(timeline, "behavior")] == [
            "explanation",
            "asking_questions",
            "responding_passive",
            "emphasis",
        ]
        assert [label for *_, label in spans(timeline, "transcript")] == ["teacher", "teacher", "student", "teacher"]
    assert "too few so far" in owner.get(url).text


def test_an_excluded_student_is_erased_at_once_and_never_seen_again(site, owner, short_lecture_video):
    url = owner.upload(short_lecture_video.read_bytes()).json()["url"]
    site.work()
    [recording] = owner.recordings(url)
    seats = [seat["box"] for seat in owner.timeline(url)["seats"]]
    owner.correct(url, "situation", 0, 10, "heads_down")
    assert owner.act(f"{recording}/areas", json={"excluded": [[0.5, 0.5, 0.4, 2]]}).status_code == 422

    owner.draw(recording, excluded=seats[:1], seats=seats[:-1])
    assert [path.name for path in files_of(site.store)] == ["original-0"]
    assert owner.get(f"{url}/exports/analysis.json").status_code == 409
    site.work()
    timeline = owner.timeline(url)
    assert [seat["box"] for seat in timeline["seats"]] == seats[1:-1]
    assert spans(timeline, "situation")[0] == (0, 10, "heads_down")
    cover = cv2.imdecode(np.frombuffer(owner.get(f"{recording}/cover").content, np.uint8), cv2.IMREAD_GRAYSCALE)
    played = next(av.open(io.BytesIO(owner.get(f"{recording}/video").content)).decode(video=0)).to_ndarray(
        format="gray"
    )
    for picture in (cover, played):
        spreads = [
            picture[y0 + 3 : y1 - 3, x0 + 3 : x1 - 3].std()
            for x0, y0, x1, y1 in (np.array(seats[:2]) * (picture.shape[::-1] * 2)).astype(int)
        ]
        assert spreads[0] < 2 < 8 < spreads[1]


def test_notes_have_threads_and_a_deleted_one_leaves_its_replies(site, owner):
    url = site.lecture_with(owner, talk())
    colleague = site.new_user("b@example.edu")
    owner.submit(f"{url}/shares", email="b@example.edu", role="coder")
    owner.submit(f"{url}/notes", text="<b>Too fast</b>\r\nhere", start_ms=65_000, end_ms=70_000)
    [note] = re.findall(r'name="reply_to" value="(\w+)"', owner.get(url).text)
    colleague.submit(f"{url}/notes", text="I agree", reply_to=note)
    assert re.search(r"1:05–1:10.*&lt;b&gt;Too fast&lt;/b&gt;\nhere.*I agree", colleague.get(url).text, re.S)
    assert [
        owner.submit(f"{url}/notes", **fields).status_code
        for fields in ({"text": " "}, {"text": "x", "start_ms": 10**7})
    ] == [422] * 2
    assert colleague.submit(f"{url}/notes/{note}/delete").status_code == 403
    owner.submit(f"{url}/notes/{note}/delete")
    assert ("Too fast" in owner.get(url).text, "I agree" in owner.get(url).text) == (False, True)
