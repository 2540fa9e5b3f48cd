from dataclasses import replace

import numpy as np
import pytest

from app.timeline.corrections.applying import corrected
from app.timeline.labels import BEHAVIOUR, LINK
from app.timeline.links import with_links
from app.timeline.model import Span, Timeline
from app.timeline.sentences import bare
from app.timeline.spans import span_at
from simulation.talks import talk
from training.scoring import codes_of, overall, score_lessons
from training.written import read_lessons
from worker.media.source import Media, MediaFile
from worker.models.pose import ELBOWS, HIPS, JOINTS, SHOULDERS, WRISTS
from worker.pipeline.survey import RoomLayout, Survey
from worker.room.body import FINGERS
from worker.room.hands import Hands
from worker.room.teacher_path import ROW, STEP_MS, TeacherPath
from worker.stages.coding.coder import ManualCodes, code_lecture
from worker.stages.coding.learner import Examples
from worker.stages.coding.visual_cues import TeacherCues


def test_every_code_and_link_is_reached_in_lessons_that_were_not_fitted_on(models):
    lessons = read_lessons("test")[::2]
    scored = score_lessons(
        lessons, [with_links(code_lecture(own.heard, None, models, ManualCodes())[0]) for own in lessons]
    )
    for track in (BEHAVIOUR, LINK):
        truth, found = scored[track.key]
        assert set(truth[truth == found]) == {label.key for label in track.labels}
    figures = overall(scored)
    assert figures["Behaviour accuracy"] > 0.8
    assert min(figures["Behaviour mean recall"], figures["Link accuracy"]) > 0.7


@pytest.mark.parametrize("write", [str, bare])
@pytest.mark.parametrize(
    ("language", "statement", "question"),
    [
        ("en", "So the ray bends towards the normal, right?", "So which of these two rays is the faster one?"),
        ("en", "What we get is a smaller angle, OK?", "Can anyone tell me the name of this angle?"),
        ("ja", "つまり光はガラスの中で遅くなるんですよね？", "この角度は何度になりますか。"),
        ("zh", "所以光在玻璃里面会变慢，对吧？", "这个角是多少度？"),
    ],
)
def test_a_tag_is_no_question_and_a_question_needs_no_mark(models, write, language, statement, question):
    codes = codes_of([(True, write(text)) for text in (statement, question, statement)], models, language)
    assert list(codes) == ["explanation", "asking_questions", "explanation"]


def figure_of(duration_ms, is_among=lambda time: False, lifts_arm=lambda time: False):
    rows = np.zeros(duration_ms // STEP_MS, ROW)
    rows["step"], rows["visibility"] = np.arange(len(rows)), 5
    body = np.zeros((JOINTS, 2))
    for joints, x, y in (
        (SHOULDERS, 0.03, 0.03),
        (ELBOWS, 0.05, 0.08),
        (WRISTS, 0.05, 0.13),
        (FINGERS, 0.05, 0.14),
        (HIPS, 0.02, 0.13),
    ):
        body[joints] = [(x, y), (-x, y)]
    rows["points"] = body + np.random.default_rng(0).normal(0, 0.003, (len(rows), JOINTS, 2)) + [0.5, 0.02]
    for row in rows:
        row["points"][:, 1] += 0.3 * is_among(row["step"] * STEP_MS)
        row["points"][[ELBOWS[0], WRISTS[0], FINGERS[0]], 1] -= 0.15 * lifts_arm(row["step"] * STEP_MS)
    seats = [(x, y, x + 0.1, y + 0.15) for x in (0.2, 0.7) for y in (0.4, 0.8)]
    survey = Survey(Media((MediaFile(0, 0, duration_ms, 0, None),), ()), "both", scenery=[RoomLayout(seats)])
    return TeacherCues.of(Hands.of(TeacherPath.from_rows(rows, duration_ms)), survey, 0)


def test_without_sound_the_picture_codes_what_it_can(models):
    tracks = {
        "teacher": [Span(0, 20_000, "writing"), Span(20_000, 90_000, "explaining")],
        "situation": [Span(0, 30_000, "looking_ahead"), Span(30_000, 90_000, "group_work")],
        "slide": [Span(70_000, 90_000, "video")],
    }
    figure = figure_of(90_000, is_among=lambda time: 20_000 <= time < 50_000)
    timeline, _ = code_lecture(Timeline("both", 90_000, tracks=tracks), figure, models, ManualCodes())
    found = [(span.start_ms // 1000, span.end_ms // 1000, span.label) for span in timeline.tracks["behavior"]]
    assert found == [(0, 20, "explanation"), (30, 50, "coaching"), (70, 90, "playing_video")]
    assert len(timeline.unassessed_behaviours) == 17
    assert "link" not in with_links(timeline).tracks


def test_a_voice_in_a_video_is_no_student(models):
    lines = [
        (8, "teacher", "explanation", "Waves carry energy."),
        (9, "student", "responding_active", "The water itself hardly moves."),
        (8, "teacher", "explanation", "So that is a wave."),
    ]
    heard = talk(lines).timeline
    shown = replace(heard, tracks=heard.tracks | {"slide": [Span(8000, 17_000, "video")]})
    plain, with_video = (corrected(code_lecture(own, None, models, ManualCodes())[0], []) for own in (heard, shown))
    assert [span_at(own.tracks["transcript"], 9000).label for own in (plain, with_video)] == ["student", "video"]
    assert "moving pictures" in str(span_at(with_video.tracks["behavior"], 9000).why)
    assert span_at(with_video.tracks["speaker"], 9000) is None


def test_the_learner_takes_up_an_instructors_habit_but_not_noise(models):
    """This instructor demonstrates with a raised arm, in words that give nothing away."""
    timeline = talk(
        [(6, "teacher", "explanation", f"The angle here is {number} degrees.") for number in range(100)]
    ).timeline
    moves = timeline.tracks["transcript"]

    def lecture(seed, taught):
        does = np.random.default_rng(seed).random(100) < 0.3
        figure = figure_of(timeline.duration_ms, lifts_arm=lambda time: does[time // 6000])
        return does, *code_lecture(timeline, figure, models, taught)

    def after_coding(coded, described):
        spans = [replace(move, label="demonstration") for move, is_coded in zip(moves, coded, strict=True) if is_coded]
        does, found, _ = lecture(2, ManualCodes(elsewhere=[Examples.of(described, spans)]))
        labels = [span_at(found.tracks["behavior"], move.start_ms).label for move in moves]
        return found.learning, does, np.array(labels) == "demonstration"

    first, _, described = lecture(1, ManualCodes())
    learning, truth, found = after_coding(first, described)
    assert (learning.trusted, learning.examples, learning.lectures) == (["demonstration"], first.sum(), 1)
    assert learning.accuracy > 0.9 > learning.default_accuracy
    assert (found == truth).mean() > 0.9

    learning, _, found = after_coding(np.random.default_rng(7).random(100) < 0.3, described)
    assert (learning.trusted, found.any()) == ([], False)


def test_neighbours_alone_make_no_question_and_no_video(models):
    lines = [
        (3, "teacher", "asking_questions", "What is half of one, rounded down?"),
        (5, "silence", "silence", None),
        (1, "teacher", "praise", "Yeah, exactly."),
        (6, "teacher", "explanation", "And here we can also wrap that expression in a cast."),
        (7, "student", "responding_active", None),
        (2, "teacher", "explanation", "One."),
        (9, "student", "responding_active", None),
        (8, "teacher", "explanation", "So in this case there is no operator."),
    ]
    spans = code_lecture(talk(lines).timeline, None, models, ManualCodes())[0].tracks["behavior"]
    assert [span.start_ms for span in spans if span.label in ("asking_questions", "playing_video")] == [0]
