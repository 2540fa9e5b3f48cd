"""A data folder is used with its own database, and with no other."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.settings import Settings
from app.store.evidence import read_database
from app.store.installation import WrongDatabase, folder_id, in_use, open_installation
from tests.helpers.commands import run
from tests.helpers.databases import on_postgresql
from tests.helpers.storage import ROWS, store_as_released

USER, LECTURE = ROWS[0][1], ROWS[1][1]


@pytest.fixture
def named(settings, tmp_path):
    """Settings that name a database outside the data folder."""
    return settings.model_copy(update={"database_url": settings.database_url or f"sqlite:///{tmp_path / 'named.db'}"})


def forgetful(settings):
    return settings.model_copy(update={"database_url": None})


def released(settings, lectures=(), user="u"):
    """A released version's database, with one account and these lectures, all uploaded just now."""
    rows = [("lectures", LECTURE | {"id": name, "owner_id": user, "created_at": time.time()}) for name in lectures]
    store_as_released(settings, [("users", USER | {"id": user}), *rows])


def put_lectures(settings, *paths):
    for path in paths:
        (settings.data / "media/lectures" / path).mkdir(parents=True)


def opens(settings, **options):
    try:
        open_installation(settings, **options).engine.dispose()
    except WrongDatabase:
        return False
    return True


def test_every_command_refuses_a_forgotten_database_and_creates_none(named, tmp_path):
    assert run(named, "check").exit_code == 0
    target = tmp_path / "target"
    commands = [["check"], ["worker"], ["backup", target], ["restore", target], ["reset-password", "a@example.edu"]]
    for command in [*commands, ["move-database", f"sqlite:///{target}"]]:
        result = run(forgetful(named), *command)
        assert (result.exit_code, "LECTERN_DATABASE_URL" in result.output) == (2, True), command
    assert (list(named.data.glob("lectern.db*")), target.exists()) == ([], False)


def test_a_database_and_a_folder_each_have_one_partner(named, tmp_path):
    other = Settings(data=tmp_path / "other")
    assert opens(named) and opens(other)
    assert not opens(named.model_copy(update={"data": other.data}))
    assert not opens(named.model_copy(update={"data": tmp_path / "not mounted"}))
    assert not opens(named.model_copy(update={"database_url": other.database}))
    assert opens(Settings(data=other.data.rename(tmp_path / "renamed"))), "the tie is not by address"


@pytest.mark.parametrize(
    ("leftover", "lectures"),
    [
        (None, []),
        (None, ["a/recording-1"]),
        ("empty", []),
        ("empty", ["a/recording-1"]),
        (["a"], ["a/recording-1", "b/recording-2"]),
        (["a"], ["a/recording-1", "b/analysis-1"]),
        (["a", "b"], ["a/recording-1"]),
    ],
)
def test_a_released_folder_is_not_tied_to_the_sqlite_file_left_in_it(named, tmp_path, leftover, lectures):
    if leftover == "empty":
        store_as_released(forgetful(named), [])
    elif leftover:
        released(forgetful(named), leftover)
    time.sleep(0.02)  # the file system's clock is coarse
    put_lectures(named, *lectures)
    released(named, [path[0] for path in lectures])
    assert run(forgetful(named), "backup", tmp_path / "backup").exit_code == 2
    opens(forgetful(named), despite_doubt=True)
    assert folder_id(named.data) is None
    assert (named.data / "lectern.db").exists() == (leftover is not None)
    assert (opens(named), opens(forgetful(named), despite_doubt=True)) == (True, False)


@on_postgresql
def test_a_leftover_that_looks_current_yields_to_its_copy_on_a_server(settings):
    put_lectures(settings, "a/recording-1")
    released(forgetful(settings), ["a"])
    released(settings, ["a"])
    assert [opens(each) for each in (forgetful(settings), settings, forgetful(settings))] == [True, True, False]


@pytest.mark.parametrize("lectures", [[], ["a"]])
def test_a_released_folder_refuses_a_strangers_database(named, lectures):
    own = forgetful(named)
    put_lectures(own, *lectures)
    released(own, lectures)
    released(named, user="stranger")
    assert [opens(each) for each in (named, own, named)] == [False, True, False]


def test_a_failed_upload_does_not_lock_the_operator_out(tmp_path):
    early, late = Settings(data=tmp_path / "early"), Settings(data=tmp_path / "late")
    put_lectures(early, "failed/recording-1", "a/recording-2")
    released(early, ["a"])
    assert opens(early)

    released(late, ["a"])
    time.sleep(0.02)
    put_lectures(late, "a/recording-1", "failed/recording-2")
    assert (opens(late, despite_doubt=True), opens(late)) == (True, False)
    assert opens(late.model_copy(update={"database_url": late.database})) and opens(late)


@pytest.mark.parametrize("is_released", [False, True])
def test_several_starts_at_once_agree(settings, is_released):
    if is_released:
        released(settings)
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(opens, [settings] * 4))
    store = open_installation(settings)
    assert read_database(store.engine).id == folder_id(settings.data) is not None
    store.engine.dispose()


def test_a_move_waits_for_the_server_and_leaves_no_file(named):
    first = forgetful(named)
    released(first)
    store = open_installation(first)
    with in_use(store.media):
        assert "Stop it first" in run(first, "move-database", named.database).output
    assert "has accounts already" in run(first, "move-database", first.database).output
    assert run(first, "move-database", named.database).exit_code == 0
    assert (opens(first), opens(named), list(first.data.glob("lectern.db*"))) == (False, True, [])
