"""An observation from its request to the next lecture's report."""

from sqlalchemy import update

from app.observations import drafting
from app.store.results import save_result
from app.store.tables import Analysis, Lecture, State
from app.timeline.labels import TRACKS
from app.timeline.model import Result
from app.web.staleness import fingerprint
from simulation.clients import token_of
from simulation.talks import talk
from tests.helpers.databases import on_sqlite
from tests.helpers.lessons import built_lesson, delayed
from tests.helpers.observations import (
    agree_on,
    answer,
    ask,
    begin,
    note,
    page_data,
    release,
    released,
    waiting_for,
    words,
)

MARKUP = '<b>#strong[*Slow*] "down"</b>'


def test_each_is_told_when_it_is_their_turn_and_the_pdf_holds_it_all(owner, peer, lecture):
    def turns():
        return waiting_for(owner), waiting_for(peer)

    address = ask(owner, lecture, focus="Do I wait?")
    assert turns() == ([], ["owner asks you to observe."])
    peer.submit(f"{address}/accept")
    assert turns() == ([], ["Your observation for owner is still a draft."])
    note(peer, address, MARKUP, 305, prompt=0)
    note(peer, address, "", 480, tag="d")
    answer(peer, address, 0, "Six seconds, 十分です")
    release(peer, address)
    assert turns() == (["peer has released an observation for you to read."], [])
    for _ in range(2):
        owner.submit(f"{address}/replies", text="It felt longer", form_key="a" * 32)
    assert turns() == ([], ["owner has replied."])
    peer.save(address, f"{address}/next-step", text="Count to five")
    assert turns() == (["peer proposes a next step."], [])
    assert peer.submit(f"{address}/agree", seen=fingerprint("Count to five")).status_code == 409, "not with oneself"
    assert owner.submit(f"{address}/agree", seen=fingerprint("")).status_code == 409, "nor to unseen words"
    owner.save(address, f"{address}/agree")
    assert turns() == ([], [])
    assert all("Finished, with" in words(person.get("/observations")) for person in (owner, peer))

    for text in (words(owner.get(address)), words(peer.get(f"{address}/observation.pdf"))):
        held = ("Do I wait?", f"5:05 {MARKUP}", "8:00 To discuss", "十分です", "Count to five", "Agreed with peer")
        assert [part for part in held if part not in text] == []
        assert text.count("It felt longer") == 1
    assert "授業参観" in words(owner.get(f"{address}/observation.pdf?language=ja"))

    assert note(peer, address, "An afterthought").status_code == 409
    assert peer.submit(f"{address}/replies", text="Too late").status_code == 409
    owner.submit(f"{address}/reopen")
    assert turns() == ([], ["owner proposes a next step."])


@on_sqlite
def test_a_draft_leaves_no_trace_for_anyone_else(site, owner, peer, lecture):
    coder = site.new_user("coder@example.edu")
    owner.submit(f"{lecture}/shares", email="coder@example.edu", role="coder")
    address = begin(owner, peer, lecture)
    api = {"Authorization": f"Bearer {token_of(owner)}"}
    paths = ["/", "/observations", "/search?q=zebra", address, f"{address}/preview", f"{address}/observation.pdf"]
    paths += [lecture + path for path in ("", "/status", "/report", "/observations", "/exports/analysis.json")]
    paths += ["/api/v1/lectures", f"/api/v1{lecture}", f"/api/v1{lecture}/timeline"]

    def everything():
        return [
            person.get(path, headers=api if person is owner else {}).text for person in (owner, coder) for path in paths
        ]

    before = everything()
    assert note(peer, address, "zebra crossing", tag="w", prompt=1).is_success
    assert answer(peer, address, 0, "zebra stripes").is_success
    peer.submit(f"{address}/labels", shows_labels="true")
    assert everything() == before
    assert "zebra" not in words(owner.get(f"{lecture}/report.pdf"))
    release(peer, address)
    assert "zebra" in owner.get(address).text
    assert not any("zebra c" in coder.get(path).text for path in paths), "nor is a released one for other colleagues"


@on_sqlite
def test_labels_are_not_sent_until_the_observer_asks_for_them(owner, peer, lecture):
    address = begin(owner, peer, lecture)
    note(peer, address, "Something")
    labels = {"heads_down", "responding_passive", "outside_lecture", "unanswered", "Lenses", "ribbon"}
    for path in (address, f"{address}/preview"):
        page = peer.get(path).text
        assert not any(label in page for label in labels | {f"label-{label.key}" for label in TRACKS["link"].labels})
        tracks = page_data(page, "player")["tracks"]
        assert (list(tracks), set(tracks["transcript"][0])) == (["transcript"], {"start", "end", "name"})
    assert 'class="miniature"' not in peer.get(f"{lecture}/entry").text, "nor on the home page"
    assert "none of Lectern’s labels. Whether they saw them elsewhere" in words(peer.get(f"{address}/preview"))

    peer.submit(f"{address}/labels", shows_labels="true")
    assert "ribbon" in peer.get(address).text
    assert 'class="miniature"' in peer.get(f"{lecture}/entry").text
    peer.submit(f"{address}/labels", shows_labels="false")
    assert "ribbon" not in peer.get(address).text
    assert "labels were shown" in words(peer.get(f"{address}/preview"))


@on_sqlite
def test_links_to_the_lecture_lead_an_observer_past_its_labels(site, owner, peer, lecture):
    def opens_for(person):
        return [person.get(lecture + path).status_code == 200 for path in ("", "/report")]

    colleague = site.new_user("colleague@example.edu")
    owner.submit(f"{lecture}/shares", email="colleague@example.edu", role="coder")
    theirs, address = ask(owner, lecture, "colleague@example.edu"), ask(owner, lecture)
    ask(owner, lecture, "owner@example.edu")
    assert (opens_for(peer), opens_for(colleague), opens_for(owner)) == ([False, False], [True, True], [True, True])

    colleague.submit(f"{theirs}/accept")
    peer.submit(f"{address}/accept")
    assert opens_for(peer) == opens_for(colleague) == [False, False]
    landing = peer.get(lecture, follow_redirects=True)
    assert (landing.url.path, "They open once you choose" in words(landing)) == (address, True)

    colleague.submit(f"{theirs}/labels", shows_labels="true")
    note(peer, address, "Something")
    release(peer, address)
    assert opens_for(peer) == opens_for(colleague) == [True, True]


def test_the_next_report_picks_up_the_step_only_for_those_who_agreed_it(site, owner, peer, lecture):
    def later(date, course="Optics"):
        url = site.lecture_with(owner, talk(), course=course, date=date)
        for name in ("peer", "other"):
            owner.submit(f"{url}/shares", email=f"{name}@example.edu", role="viewer")
        return url

    def shows(person, url, page="report"):
        return "Count to five" in words(person.get(f"{url}/{page}"))

    other = site.new_user("other@example.edu")
    following, third, first_chance, last = map(later, ("2020-10-08", "2020-10-15", "2999-01-01", "2999-01-08"))
    elsewhere = later("2020-10-02", "Waves")
    address = released(owner, peer, lecture)
    owner.save(address, f"{address}/next-step", text="Count to five")
    assert not shows(owner, following), "a proposal is no agreement"
    peer.save(address, f"{address}/agree")
    reports = (lecture, following, third, first_chance, last, elsewhere)
    assert [url for url in reports if shows(owner, url)] == [following, first_chance]
    assert [shows(person, following, "report.pdf") for person in (owner, other)] == [True, False]
    owner.submit(f"{lecture}/shares", email="other@example.edu", role="coder")
    assert [shows(person, following) for person in (peer, other)] == [True, False]
    owner.submit(f"{lecture}/shares/withdraw", email="peer@example.edu")
    assert not shows(peer, following)


@on_sqlite
def test_lectures_without_a_course_follow_one_another(site, owner, peer):
    first, second = (site.lecture_with(owner, talk(), date=date) for date in ("2020-10-01", "2020-10-08"))
    agree_on(owner, peer, released(owner, peer, first), "Count to five")
    assert "Count to five" in owner.get(f"{second}/report").text


@on_sqlite
def test_nothing_overwrites_what_it_has_not_seen(owner, peer, lecture):
    address = begin(owner, peer, lecture)
    mark = note(peer, address, "First").json()
    changing = f"{address}/marks/{mark['id']}"
    preview, cancel = peer.seen(f"{address}/preview", f"{address}/release"), owner.seen(address, f"{address}/delete")
    assert peer.act(changing, data={"text": "Second", "prompt": 1, "seen": mark["seen"]}).json()["prompt"] == 1
    first_answer = {"prompt": 0, "text": "One", "seen": fingerprint("")}
    assert [peer.act(f"{address}/answers", data=first_answer).status_code for _ in range(2)] == [200, 200]
    stale = [
        peer.act(changing, data={"text": "Third", "seen": mark["seen"]}),
        peer.act(f"{changing}/delete", data={"seen": mark["seen"]}),
        peer.act(f"{address}/answers", data=first_answer | {"text": "Two"}),
        peer.submit(f"{address}/release", seen=preview),
    ]
    release(peer, address)
    stale.append(owner.submit(f"{address}/delete", seen=cancel))
    assert {response.status_code for response in stale} == {409}
    assert all(text in words(owner.get(address)) for text in ("Second", "One"))


@on_sqlite
def test_bad_input_is_refused_with_its_cause(owner, peer, lecture, monkeypatch):
    def request(**fields):
        return owner.submit(
            f"{lecture}/observations", **{"email": "peer@example.edu", "form_id": "general", "focus": "?"} | fields
        )

    address = begin(owner, peer, lecture)
    refusals = [
        (request(email="nobody@example.edu"), "Nobody here"),
        (request(focus=" "), "Say what"),
        (request(form_id="none"), "no longer offered"),
        (request(), "already has an observation"),
        (peer.submit(f"{address}/release"), "nothing to release"),
        (note(peer, address, ""), "Write something"),
        (note(peer, address, "x" * 4001), "too long"),
        (note(peer, address, "Late", 1800), "not within the lecture"),
        (note(peer, address, "Early", -1), "not within the lecture"),
        (note(peer, address, "", tag="z"), "no such tag"),
        (note(peer, address, "", prompt=-1), "no such prompt"),
        (peer.act(f"{address}/ticks", data={"tag": "w", "start_ms": 0, "is_ticked": True}), "no such tag"),
        (peer.act(f"{address}/answers", data={"prompt": 4, "text": "x"}), "no such prompt"),
    ]
    monkeypatch.setattr(drafting, "MAX_MOMENTS", 1)
    assert note(peer, address, "One").is_success
    refusals.append((note(peer, address, "Two"), "at most 1 moments"))
    assert [cause for response, cause in refusals if not (response.is_client_error and cause in response.text)] == []


@on_sqlite
def test_moments_stay_in_place_and_readable_through_new_analyses(site, owner, peer, lecture):
    address = released(owner, peer, lecture)
    with site.store.session() as db, db.begin():
        save_result(db, db.get(Lecture, lecture.rpartition("/")[2]).shown, Result(delayed(built_lesson(), 60_000)))
    assert "1:05 A long wait" in words(owner.get(address))
    with site.store.session() as db, db.begin():
        db.execute(update(Analysis).values(state=State.PENDING))  # as after excluding an area
    assert all("A long wait" in words(owner.get(path)) for path in (address, f"{address}/observation.pdf"))
