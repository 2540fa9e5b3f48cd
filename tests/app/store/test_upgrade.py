import json
import time

import pytest

from app.accounts.invitations import find_invitation
from app.accounts.service import log_in
from app.store.database import migrate
from app.store.sweep import tidy
from app.store.tables import User
from app.web.security import digest
from simulation.clients import Site
from simulation.talks import spans
from tests.helpers.storage import ROWS, store_as_released


@pytest.mark.parametrize("is_anyone_suspended", [False, True])
def test_a_released_invitation_lasts_unless_a_suspended_account_may_have_made_it(settings, is_anyone_suspended):
    invitation = {"token_hash": digest("token"), "is_admin": True, "expires_at": time.time() + 600}
    user = ROWS[0][1] | {"is_suspended": is_anyone_suspended}
    store = store_as_released(settings, [("users", user), ("invitations", invitation)])
    migrate(store.engine)
    with store.session() as db:
        assert (find_invitation(db, "token") is None) == is_anyone_suspended
    store.engine.dispose()


def test_what_the_first_release_stored_opens_whole(settings, models):
    store = store_as_released(settings, ROWS, "0001")
    migrate(store.engine)
    tidy(store, None)

    site = Site(settings, store, models)
    owner = site.visitor()
    with store.session() as db, db.begin():
        owner.cookies.set("lectern", log_in(db, db.get(User, "u")))
    assert all("The quiz" in owner.get(f"/lectures/l{path}").text for path in ("", "/report", "/exports/timeline.csv"))
    assert "<mark>Lenses</mark>" in owner.get("/search?q=lenses").text
    owner.correct("/lectures/l", "behavior", 0, 10, "praise")
    site.work()
    timeline = owner.timeline("/lectures/l")
    assert (spans(timeline, "situation"), spans(timeline, "behavior")) == ([(0, 60, "heads_down")], [(0, 10, "praise")])
    assert "The quiz" in json.dumps(timeline)
    for engine in (store.engine, site.app.state.store.engine):
        engine.dispose()
