"""The date of a recording on a disk."""

import datetime
from contextlib import suppress
from pathlib import Path

from app.intake.dates import FIRST_YEAR, date_in_name
from lectern.adding.finding import readable
from worker.media.packets import open_media

# An iPhone's own tag outlasts an export, which renews creation_time. Matroska's tags are in capitals.
DATE_TAGS = ("com.apple.quicktime.creationdate", "creation_time", "date")


def date_of(path: Path) -> tuple[datetime.date, str]:
    """With where it comes from."""
    recorded_on = _date_in_metadata(path)
    changed_on = datetime.datetime.fromtimestamp(path.stat().st_mtime).astimezone().date()
    if date := date_in_name(readable(path.name), recorded_on or changed_on):
        return date, "its name"
    if recorded_on:
        return recorded_on, "its metadata"
    if date := date_in_name(readable(path.absolute().parent.name), changed_on):
        return date, "its folder’s name"
    return changed_on, "the file’s last change"


def _date_in_metadata(path: Path) -> datetime.date | None:
    with open_media(path) as container:
        tags = {key.lower(): value for key, value in container.metadata.items()}
    for tag in DATE_TAGS:
        with suppress(KeyError, ValueError, OverflowError):
            moment = datetime.datetime.fromisoformat(tags[tag])
            if tags[tag].endswith("Z"):  # any other zone is that of the place where it was recorded
                moment = moment.astimezone()
            if moment.year >= FIRST_YEAR:
                return moment.date()
    return None
