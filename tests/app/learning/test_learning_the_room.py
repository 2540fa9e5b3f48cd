import re

import pytest
from sqlalchemy import delete, func, select

from app.store.tables import CarriedChange, Lecture, Offer
from tests.helpers.rooms import FOUND, class_in, place

LIKE = "/situations/like-moments"
LEARNED = ["heads_down" if minute in (1, 5, 7) else label for minute, label in enumerate(FOUND)]
FIRST_ONLY = ["heads_down" if minute == 1 else label for minute, label in enumerate(FOUND)]


def labels(person, url):
    """Minute by minute."""
    scenes = person.timeline(url)["tracks"]["situation"]
    middles_ms = range(30_000, 480_000, 60_000)
    return [next(scene["label"] for scene in scenes if scene["end_ms"] > time_ms) for time_ms in middles_ms]


def panel(person, url):
    return re.search(r'data-part="like-moments".*?data-problem', person.get(url).text, re.DOTALL)[0]


def press(person, url, action, **changed):
    """Sends the panel's first form that has this action."""
    form = next(form for form in panel(person, url).split("<form") if f'{LIKE}/{action}"' in form)
    return person.submit(f"{url}{LIKE}/{action}", **dict(re.findall(r'name="(\w+)" value="(\w+)"', form)) | changed)


def teach(person, url):
    person.correct(url, "situation", 60, 120, "heads_down")
    assert press(person, url, "accept").status_code == 204


def stored(site, url):
    with site.store.session() as db:
        lecture = db.get_one(Lecture, url.rpartition("/")[2])
        return lecture.revision, lecture.shown.digest


@pytest.fixture
def first(site, owner):
    return site.lecture_with(owner, class_in(), title="Week <1>", date="2026-10-01")


@pytest.fixture
def later(site, owner, first):
    return site.lecture_with(owner, class_in(), title="Week 2", date="2026-10-08")


def test_a_correction_is_offered_and_changes_nothing_else_until_it_is_accepted(site, owner, first, later):
    owner.correct(first, "situation", 60, 120, "heads_down")
    assert "2 other moments are like" in panel(owner, first)
    assert (labels(owner, first), labels(owner, later)) == (FIRST_ONLY, FOUND)
    assert press(owner, first, "accept", seen="stale").status_code == 409

    press(owner, first, "accept")
    assert labels(owner, first) == labels(owner, later) == LEARNED
    assert "other moment" not in panel(owner, first)
    assert re.search(r"2 moments like the one at 1:00 were changed.*3 moments in <a.*Week 2", panel(owner, first), re.S)
    assert re.search(r"3 moments were changed.*Week &lt;1&gt;", panel(owner, later), re.S)
    carried = owner.timeline(later)["tracks"]["situation"][1]
    assert "corrected" not in carried
    assert "earlier lecture" in carried["why"]
    assert place("Hall") not in owner.get(f"{later}/exports/analysis.json").text


def test_it_carries_only_to_the_owners_later_lectures_from_that_place(site, owner, first):
    colleague = site.new_user("b@example.edu")

    def others():
        return [
            (owner, site.lecture_with(owner, class_in(), date="2026-09-01")),
            (owner, site.lecture_with(owner, class_in("Seminar room"), date="2026-10-08")),
            (owner, site.lecture_with(owner, class_in(version="other weights"), date="2026-10-08")),
            (colleague, site.lecture_with(colleague, class_in(), date="2026-10-08")),
        ]

    before = others()
    teach(owner, first)
    assert all(labels(person, url) == FOUND for person, url in before + others())
    after = site.lecture_with(owner, class_in(), date="2026-10-15")
    assert labels(owner, after) == LEARNED

    owner.save(after, f"{after}/details", date="2026-09-15")
    assert labels(owner, after) == FOUND
    owner.save(first, f"{first}/details", date="2026-09-10")
    assert labels(owner, after) == LEARNED


def test_what_a_colleague_accepts_stays_in_that_lecture_and_they_learn_of_no_other(site, owner, first, later):
    coder, viewer = site.new_user("b@example.edu"), site.new_user("c@example.edu")
    owner.submit(f"{first}/shares", email="b@example.edu", role="coder")
    owner.submit(f"{later}/shares", email="c@example.edu", role="viewer")
    coder.correct(first, "situation", 60, 120, "heads_down")
    assert "later lectures" not in panel(coder, first)
    assert "other moment" not in panel(owner, first)
    press(coder, first, "accept")
    assert (labels(owner, first), labels(owner, later)) == (LEARNED, FOUND)

    press(owner, first, "withdraw")
    teach(owner, first)
    assert press(coder, first, "withdraw").status_code == 403
    assert "Week 2" not in coder.get(first).text
    assert "3 moments were changed" in panel(viewer, later)
    assert "Week &lt;1" not in viewer.get(later).text
    assert first not in viewer.get(later).text


def test_old_declined_and_overtaken_corrections_never_spread(site, owner, first, later):
    owner.correct(first, "situation", 60, 120, "heads_down")
    with site.store.session() as db, db.begin():
        db.execute(delete(Offer))  # as an earlier release has left it
    assert "<form" not in panel(owner, first)

    owner.correct(first, "situation", 300, 360, "heads_down")
    assert "1 other moment is" in panel(owner, first)
    press(owner, first, "decline")
    assert "<form" not in panel(owner, first)

    owner.correct(first, "situation", 300, 360, "group_work")
    seen = owner.seen(first, f"{first}{LIKE}/accept")
    owner.correct(first, "situation", 0, 10, None)
    assert owner.submit(f"{first}{LIKE}/accept", seen=seen).status_code == 409
    assert labels(owner, later) == labels(owner, site.lecture_with(owner, class_in(), date="2026-11-01")) == FOUND


def test_undoing_on_either_lecture(site, owner, first, later):
    teach(owner, first)
    owner.act(f"{first}/corrections/undo")
    assert (labels(owner, first), labels(owner, later)) == (FIRST_ONLY, FOUND)
    assert "<form" not in panel(owner, later)
    owner.act(f"{first}/corrections/redo")
    assert labels(owner, first) == labels(owner, later) == LEARNED

    press(owner, later, "carried")
    owner.act(f"{first}/corrections/undo")
    owner.act(f"{first}/corrections/redo")
    assert (labels(owner, first), labels(owner, later)) == (LEARNED, FOUND)
    assert "Week 2" not in panel(owner, first)
    press(owner, later, "carried")
    owner.correct(later, "situation", 300, 360, "group_work")
    assert labels(owner, later) == [*LEARNED[:5], "group_work", *LEARNED[6:]]
    assert "2 moments were changed" in panel(owner, later)

    press(owner, first, "withdraw")
    assert (labels(owner, first), labels(owner, later)) == (FIRST_ONLY, [*FOUND[:5], "group_work", *FOUND[6:]])


def test_correcting_the_example_back_ends_what_it_carried(owner, first, later):
    teach(owner, first)
    owner.correct(first, "situation", 60, 120, "mixed")
    assert labels(owner, later) == FOUND


def test_what_was_learned_goes_with_its_lecture(site, owner, first, later):
    _, digest_before = stored(site, later)
    warning = "Later lectures also lose"
    assert warning not in owner.get(first).text
    teach(owner, first)
    assert [warning in owner.get(url).text for url in (first, later)] == [True, False]
    revision, digest = stored(site, later)
    assert digest != digest_before

    owner.submit(f"{first}/delete")
    assert labels(owner, later) == FOUND
    assert stored(site, later) == (revision + 1, digest_before)
    with site.store.session() as db:
        assert [db.scalar(select(func.count()).select_from(table)) for table in (Offer, CarriedChange)] == [0, 0]
