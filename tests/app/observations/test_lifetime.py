"""What becomes of an observation when a request, a share, an account, a recording or a database ends."""

from sqlalchemy import func, select

from app.settings import Settings
from app.store import Store
from app.store.retention import expire_recordings
from app.store.tables import Mark, Observation, Reply
from simulation.clients import PASSWORD, Site
from tests.helpers.commands import run
from tests.helpers.databases import on_sqlite
from tests.helpers.observations import agree_on, answer, ask, begin, note, page_data, released, waiting_for, words


def rows(site):
    with site.store.session() as db:
        return [db.scalar(select(func.count()).select_from(table)) for table in (Observation, Mark, Reply)]


def is_on_disk(settings, text):
    return any(text.encode() in path.read_bytes() for path in settings.data.rglob("*") if path.is_file())


def change_account(admin, name, *actions):
    for action in actions:
        assert admin.submit("/admin/accounts", email=f"{name}@example.edu", action=action).status_code == 303


def test_declining_or_cancelling_erases_the_draft_and_ends_the_requests_share(settings, site, owner, peer, lecture):
    address = begin(owner, peer, lecture)
    note(peer, address, "zebra")
    answer(peer, address, 0, "zebra")
    peer.submit(f"{address}/decline", reason="Away this term")
    assert (peer.get(lecture).status_code, waiting_for(peer)) == (404, [])
    assert waiting_for(owner) == ["peer has declined to observe."]
    assert "Away this term" in owner.get(address).text
    assert not is_on_disk(settings, "zebra")
    owner.save(address, f"{address}/delete")

    address = begin(owner, peer, lecture)
    note(peer, address, "zebra")
    owner.save(address, f"{address}/delete")
    assert (peer.get(lecture).status_code, rows(site), is_on_disk(settings, "zebra")) == (404, [0, 0, 0], False)


@on_sqlite
def test_a_share_that_is_wanted_otherwise_outlasts_a_request(owner, peer, lecture):
    first, second = ask(owner, lecture), ask(owner, lecture, form="copus")
    peer.submit(f"{first}/decline")
    assert peer.get(second).status_code == 200
    owner.submit(f"{lecture}/shares", email="peer@example.edu", role="coder")
    peer.submit(f"{second}/decline")
    third = ask(owner, lecture)
    owner.save(third, f"{third}/delete")
    assert peer.submit(f"{lecture}/notes", text="Still a coder").status_code == 204


@on_sqlite
def test_a_consultant_observes_through_the_courses_share(owner, peer, lecture):
    owner.submit("/course/shares", name="Optics", email="peer@example.edu", role="viewer")
    address = begin(owner, peer, lecture)
    assert waiting_for(peer) == ["Your observation for owner is still a draft."]
    owner.submit("/course/shares/withdraw", name="Optics", email="peer@example.edu")
    assert (peer.get(address).status_code, waiting_for(peer)) == (404, [])


@on_sqlite
def test_withdrawing_shuts_the_observer_out_and_keeps_their_draft_private(owner, peer, lecture):
    draft, finished = begin(owner, peer, lecture, form="copus"), released(owner, peer, lecture)
    note(peer, draft, "zebra")
    owner.submit(f"{lecture}/shares/withdraw", email="peer@example.edu")
    assert "Week 1" not in peer.get("/").text + peer.get("/observations").text
    assert "until you share this lecture" in words(owner.get(draft))
    assert "zebra" not in owner.get(draft).text
    owner.save(finished, f"{finished}/next-step", text="Count to five")
    assert "Set by the instructor alone" in words(owner.get(finished))
    owner.submit(f"{lecture}/shares", email="peer@example.edu", role="viewer")
    assert [mark["text"] for mark in page_data(peer.get(draft).text, "draft")["marks"]] == ["zebra"]


def test_erasing_the_observer_takes_drafts_and_name_and_erasing_the_owner_takes_all(
    settings, site, owner, peer, admin, lecture
):
    draft, kept = begin(owner, peer, lecture, form="copus"), released(owner, peer, lecture)
    note(peer, draft, "zebra")
    owner.submit(f"{kept}/replies", text="Thank you")
    change_account(admin, "owner", "suspend")
    assert "owner’s account is suspended" in words(peer.get(draft))
    change_account(admin, "owner", "resume")
    owner.submit("/login", email="owner@example.edu", password=PASSWORD)
    change_account(admin, "peer", "suspend")
    assert "suspended" in words(owner.get(draft))
    assert "suspended" in owner.submit(f"{lecture}/observations", email="peer@example.edu", form_id="copus").text
    change_account(admin, "peer", "erase")
    assert (owner.get(draft).status_code, is_on_disk(settings, "zebra")) == (404, False)
    assert all(text in words(owner.get(kept)) for text in ("Observer A former colleague", "A long wait"))
    assert waiting_for(owner) == ["This observation still needs a next step."]
    change_account(admin, "owner", "suspend", "erase")
    assert rows(site) == [0, 0, 0]


@on_sqlite
def test_it_outlasts_the_recording_but_not_the_lecture(settings, site, owner, peer, lecture):
    address = released(owner, peer, lecture, "zebra")
    owner.submit(f"{address}/replies", text="zebra")
    expire_recordings(site.store, keep_days=0)
    assert "zebra" in words(owner.get(address))
    again = owner.submit(f"{lecture}/observations", email="peer@example.edu", form_id="copus", focus="?")
    assert "can no longer be observed" in again.text
    owner.submit(f"{lecture}/delete")
    assert (rows(site), waiting_for(peer), is_on_disk(settings, "zebra")) == ([0, 0, 0], [], False)


def test_a_backup_and_a_move_keep_forms_drafts_and_agreements(settings, models, owner, peer, admin, lecture, tmp_path):
    admin.act("/admin/forms", json={"name": "Our form", "sections": [{"title": "A", "prompts": ["Why?"]}]})
    draft, finished = begin(owner, peer, lecture, form="copus"), released(owner, peer, lecture)
    note(peer, draft, "zebra")
    owner.submit(f"{finished}/replies", text="Thank you")
    agree_on(owner, peer, finished, "Count to five")

    fresh = Settings(data=tmp_path / "fresh")
    moved = fresh.model_copy(update={"database_url": f"sqlite:///{tmp_path / 'moved.db'}"})
    assert run(settings, "backup", tmp_path / "backup").exit_code == 0
    assert run(fresh, "restore", tmp_path / "backup").exit_code == 0
    assert run(fresh, "move-database", moved.database).exit_code == 0
    site = Site(moved, Store.open(moved), models)
    for name, before in (("owner", owner), ("peer", peer)):
        after = site.visitor()
        after.submit("/login", email=f"{name}@example.edu", password=PASSWORD)
        for path in (draft, finished, f"{lecture}/observations"):
            assert words(after.get(path)) == words(before.get(path))
    site.close()
