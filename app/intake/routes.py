"""Tells the upload form what the names of the chosen files say, before any of them is sent."""

import datetime
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from app.accounts.access import CurrentUser
from app.intake.dates import date_in_name
from app.intake.names import captions_of_parts, find_copies, in_order, is_captions, pair_captions, title_of

router = APIRouter()
MAX_FILES = 300  # several terms, with their captions
DAY_MINUTES = 24 * 60


class ChosenFile(BaseModel):
    name: Annotated[str, Field(min_length=1, max_length=255)]
    saved_on: datetime.date


class Choice(BaseModel):
    files: Annotated[list[ChosenFile], Field(max_length=MAX_FILES)]
    utc_offset_minutes: Annotated[int, Field(gt=-DAY_MINUTES, lt=DAY_MINUTES)]


class ProposedLecture(BaseModel):
    name: str
    title: str
    date: datetime.date
    captions: str | None


class Proposal(BaseModel):
    lectures: list[ProposedLecture]  # in order; they are also the parts, if the files are one lecture
    captions_of_whole: str | None


@router.post("/proposals", max_body_size=MAX_FILES * 1024)
def propose_lectures(_user: CurrentUser, choice: Choice) -> Proposal:
    zone = datetime.timezone(datetime.timedelta(minutes=choice.utc_offset_minutes))
    saved_on = {file.name: file.saved_on for file in choice.files}
    names = sorted(saved_on, key=in_order)
    paired, copies = pair_captions(names), find_copies(names)
    recordings = [name for name in names if not is_captions(name) and name not in copies]
    lectures = [
        ProposedLecture(
            name=name,
            title=title_of(name),
            date=date_in_name(name, saved_on[name], zone) or saved_on[name],
            captions=paired.get(name),
        )
        for name in recordings
    ]
    whole = captions_of_parts(recordings, list(filter(is_captions, names))) if recordings else None
    if len(lectures) == 1:
        whole = lectures[0].captions or whole
    return Proposal(lectures=lectures, captions_of_whole=whole)
