import os
import shutil

import pytest
import redis
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from app.settings import Settings
from app.store import Store
from app.store.database import migrate
from simulation.clients import Site
from simulation.footage import classroom, teaching, write_video
from simulation.postures import analyse, script
from tests.helpers import shortcuts
from tests.helpers.databases import new_postgres_database
from tests.helpers.requirements import lacking
from worker.models.loading import Models
from worker.stages.students.classifier import AHEAD, DOWN, HAND

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
hypothesis_settings.load_profile("seeded")


LONG_GROUPS = {"servers", "browser", "lectern", "releases"}


def group_of(item):
    """Tests that share PostgreSQL and Redis, a browser, or a module's fixtures, run in one process."""
    if "postgresql+redis" in item.name or item.path.stem == "test_faults":
        return "servers"
    folder = item.path.parent.name
    return folder if folder in LONG_GROUPS else f"{folder}.{item.path.stem}"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Shares the tests out in groups, the longest first, so that the processes end together."""
    items.sort(key=lambda item: group_of(item) not in LONG_GROUPS)
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item)))


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_own_data():
    with pytest.MonkeyPatch.context() as patch:
        for name in Settings.model_fields.keys() - {"models"}:
            patch.delenv(f"LECTERN_{name.upper()}", raising=False)
        yield


@pytest.fixture(scope="session", autouse=True)
def _shortcuts():
    with pytest.MonkeyPatch.context() as patch:
        shortcuts.hash_passwords_cheaply(patch)
        shortcuts.check_each_model_file_once(patch)
        shortcuts.load_each_model_once(patch)
        shortcuts.read_each_text_once(patch)
        shortcuts.run_each_network_once_per_input(patch)
        yield


@pytest.fixture(params=["sqlite", "postgresql+redis"])
def settings(request, tmp_path):
    """Of an installation whose database is empty. A test marked `on_sqlite` runs on the first only."""
    if request.param == "sqlite":
        yield Settings(data=tmp_path / "data", cores=2)
        return
    database, broker = os.environ.get("TEST_POSTGRES_URL"), os.environ.get("TEST_REDIS_URL")
    if not (database and broker):
        lacking("PostgreSQL and Redis: set TEST_POSTGRES_URL and TEST_REDIS_URL")
    with redis.Redis.from_url(broker) as queue:
        queue.delete("lectern")
    with new_postgres_database(database) as url:
        yield Settings(data=tmp_path / "data", cores=2, database_url=url, broker_url=broker)


@pytest.fixture
def store(settings):
    store = Store.open(settings)
    migrate(store.engine)
    yield store
    store.engine.dispose()


@pytest.fixture
def site(settings, store, models):
    site = Site(settings, store, models)
    yield site
    site.close()


@pytest.fixture
def owner(site):
    return site.new_user("owner@example.edu")


@pytest.fixture(scope="session")
def models():
    return Models(Settings(), 2).fetch()


@pytest.fixture(scope="session")
def lecture_video(tmp_path_factory):
    """Six students for a minute, who are out of the room from 20 s to 40 s."""
    path = tmp_path_factory.mktemp("footage") / "Week_3.mp4"
    return write_video(path, lambda t: classroom(t, () if 20 <= t < 40 else range(6)), 60, sound="aac")


@pytest.fixture(scope="session")
def teacher_video(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("footage") / "front.mp4", teaching, 40, sound="aac", noise_from=10)


@pytest.fixture(scope="session")
def short_lecture_video(tmp_path_factory):
    """Four students for ten seconds, without sound: for tests in which any class will do."""
    path = tmp_path_factory.mktemp("footage") / "short.mp4"
    return write_video(path, lambda t: classroom(t, range(4)), 10, rate=1)


@pytest.fixture(scope="session")
def lesson():
    """The result of a quarter of an hour with three situations."""
    return analyse(script((300, AHEAD), (200, DOWN), (40, HAND), (240, AHEAD), (120, DOWN)))


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)  # the other test process may be keeping both cores busy
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        lacking("Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def new_page(browser):
    """Each is another person's browser. An error in a script fails the test."""
    pages, faults = [], []

    def open_page():
        pages.append(page := browser.new_page(viewport={"width": 1400, "height": 900}))
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []
