"""Looks at the paths again and again, until all in them has settled and been dealt with, or for ever."""

import signal
import sys
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import typer
from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError

from app.accounts.service import find_user
from app.intake.names import is_captions
from app.settings import Settings
from app.store import Store
from app.store.installation import in_use
from app.store.known_files import remember_stored
from app.store.tables import TEXT_LIMIT, CourseShare, Lecture
from app.wording import course_key
from lectern.adding.finding import Found, Listing, list_lectures, list_parts, readable
from lectern.adding.importing import Importer, Outcome, StillChanging, Verdict
from lectern.adding.settling import Settling, Signature, open_for_writing, signature
from lectern.operate import explaining, open_existing
from lectern.terminal import BAD_INPUT, BAD_SURROUNDINGS, fail

LOOK_SECONDS = 2  # between two looks at the files' names and sizes
RETRY_SECONDS = 300  # for a file that found no room, or could not be read
DATABASE_RETRY_SECONDS = 10  # about as long as a restart takes
VERBS = {Verdict.ADDED: "Added", Verdict.UPDATED: "Updated"}


@dataclass(frozen=True)
class _DealtWith:
    signatures: list[Signature]
    retry_at: float  # on the monotonic clock


@dataclass
class Intake:
    importer: Importer
    outcomes: dict[Path, Outcome] = field(default_factory=dict)  # the latest of each file, so that it is said once
    _settling: Settling = field(default_factory=Settling)
    _dealt_with: dict[Found, _DealtWith] = field(default_factory=dict)
    _waited_for: Counter[Path] = field(default_factory=Counter)

    def look(self, listing: Listing) -> bool:
        """Adds what has settled. Says whether anything is still to be waited for."""
        for path, cause in listing.skipped.items():
            self._say(Outcome(path, Verdict.PASSED_OVER, cause))
        self._settling.keep_only(path for found in listing.found for path in found.paths)
        due = {found: signatures for found in listing.found if (signatures := self._due(found))}
        quiet = [found for found in due if all(list(map(self._settling.is_quiet, found.paths, due[found])))]
        held_open = open_for_writing(path for found in quiet for path in found.paths)
        taken = [found for found in quiet if held_open.isdisjoint(found.paths) and self._take(found, due[found])]
        for found in due.keys() - set(taken):
            self._wait_for(found.parts[0])
        return len(taken) < len(due)

    def _due(self, found: Found) -> list[Signature] | None:
        """None if nothing has changed since it was dealt with."""
        signatures, earlier = _signatures(found), self._dealt_with.get(found)
        if earlier and earlier.signatures == signatures and time.monotonic() < earlier.retry_at:
            return None
        return signatures

    def _take(self, found: Found, signatures: list[Signature]) -> bool:
        if _signatures(found) != signatures:  # the files before it may have taken minutes
            return False
        try:
            outcomes = self.importer.take(found)
        except StillChanging:
            return False
        is_postponed = any(outcome.verdict == Verdict.POSTPONED for outcome in outcomes)
        retry_at = time.monotonic() + RETRY_SECONDS if is_postponed else float("inf")
        self._dealt_with[found] = _DealtWith(signatures, retry_at)
        for outcome in outcomes:
            self._say(outcome)
        return True

    def _wait_for(self, path: Path) -> None:
        self._waited_for[path] += 1
        if self._waited_for[path] == 2:  # every file waits for its second look
            typer.echo(f"Waiting for {readable(path)}: it may still be being written.")

    def _say(self, outcome: Outcome) -> None:
        if self.outcomes.get(outcome.path) != outcome:
            self.outcomes[outcome.path] = outcome
            typer.echo(f"{VERBS.get(outcome.verdict, 'Skipped')} {readable(outcome.path)}: {outcome.text}")


def _signatures(found: Found) -> list[Signature] | None:
    """None if one of the files has gone since it was listed."""
    try:
        return list(map(signature, found.paths))
    except OSError:
        return None


def add_recordings(
    settings: Settings, paths: Sequence[Path], email: str, course: str, watch: bool, are_parts: bool | None
) -> None:
    """`are_parts` is None where the operator has not said."""
    course = readable(course)
    _check_arguments(paths, course, watch, are_parts)
    with explaining():
        store = open_existing(settings)
        owner_id = _owner_id(store, email)
        if are_parts is None:
            are_parts = not watch and _asks_for_parts(paths)
        _mention_sharing(store, owner_id, course)
        intake = Intake(Importer(store, settings, owner_id, course))
        with in_use(store.media):
            remember_stored(store, Lecture.owner_id == owner_id)
            usual = signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a copy under way is removed
            try:
                if watch:
                    _watch(intake, paths, email)
                    return
                while intake.look(list_parts(paths) if are_parts else list_lectures(paths, settings.data)):
                    time.sleep(LOOK_SECONDS)
            finally:
                signal.signal(signal.SIGTERM, usual)
    _sum_up(list(intake.outcomes.values()), paths)


def _check_arguments(paths: Sequence[Path], course: str, watch: bool, are_parts: bool | None) -> None:
    for path in paths:
        with explaining():
            if not path.exists():
                fail(f"{readable(path)}: there is no such file or folder.")
    if len(course) > TEXT_LIMIT:
        fail(f"A course’s name can have at most {TEXT_LIMIT} characters.")
    if are_parts and (watch or not all(map(Path.is_file, paths)) or all(is_captions(path.name) for path in paths)):
        fail("--parts takes a recording’s files in their order, and no folder or --watch.")


def _owner_id(store: Store, email: str) -> str:
    with store.session() as db:
        if (owner := find_user(db, email)) is None:
            fail(f"There is no account for {email}.")
        if owner.is_suspended:
            fail(f"The account of {email} is suspended.")
        return owner.id


def _asks_for_parts(paths: Sequence[Path]) -> bool:
    recordings = [path for path in paths if not is_captions(path.name)]
    if len(recordings) < 2 or not all(map(Path.is_file, paths)) or not (sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    return typer.confirm(f"Are these {len(recordings)} files parts of one lecture? If not, each becomes a lecture")


def _mention_sharing(store: Store, owner_id: str, course: str) -> None:
    with store.session() as db:
        shares = db.scalars(select(CourseShare).filter_by(owner_id=owner_id, course_key=course_key(course)))
        if emails := sorted(share.user.email for share in shares):
            typer.echo(f"{course} is shared with {', '.join(emails)}, who will see what is added.")


def _watch(intake: Intake, paths: Sequence[Path], email: str) -> None:
    importer = intake.importer
    typer.echo(f"Watching {', '.join(map(readable, paths))}. Press Ctrl+C to stop.")
    with suppress(KeyboardInterrupt):
        while True:
            try:
                if _owner_id(importer.store, email) != importer.owner_id:
                    fail(f"The account of {email} has been erased.")
                intake.look(list_lectures(paths, importer.settings.data))
            except SQLAlchemyError as error:
                typer.echo(f"The database cannot be used, and is tried again: {str(error).splitlines()[0]}", err=True)
                time.sleep(DATABASE_RETRY_SECONDS)
            time.sleep(LOOK_SECONDS)


def _sum_up(outcomes: list[Outcome], named: Sequence[Path]) -> None:
    counts = Counter(outcome.verdict for outcome in outcomes)
    added, updated = counts[Verdict.ADDED], counts[Verdict.UPDATED]
    totals = f"{added} added, {updated} updated, {len(outcomes) - added - updated} skipped."
    typer.echo(f"{totals} The analysis runs while `lectern serve` or a worker does." if added else totals)
    if counts[Verdict.POSTPONED]:
        raise typer.Exit(BAD_SURROUNDINGS)
    if any(outcome.verdict == Verdict.UNUSABLE and outcome.path in named for outcome in outcomes):
        raise typer.Exit(BAD_INPUT)
