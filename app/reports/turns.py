"""People take turns at making PDFs. A request that waits holds neither a thread nor a connection to the database."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated
from weakref import WeakValueDictionary

from anyio import Lock, Semaphore, to_thread
from anyio.lowlevel import RunVar
from fastapi import Depends

from app.accounts.access import CurrentUser
from app.web.dependencies import Database

PDFS_AT_ONCE = 2  # so that one person's long report leaves a place for everybody else


class Turns:
    """Each person has at most one request in the common queue, so nobody waits for another's whole batch."""

    def __init__(self, places: int) -> None:
        self._places = Semaphore(places)
        self._own_queues: WeakValueDictionary[str, Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def take(self, user_id: str) -> AsyncIterator[None]:
        own_queue = self._own_queues.setdefault(user_id, Lock())
        async with own_queue, self._places:
            yield


_turns = RunVar[Turns]("pdf_turns")  # locks belong to one event loop


async def pdf_turn(user: CurrentUser, db: Database) -> AsyncIterator[None]:
    """A dependency that lasts as long as its route's function."""
    user_id = user.id
    await to_thread.run_sync(db.commit)  # gives the connection back
    turns = _turns.get(None) or Turns(PDFS_AT_ONCE)
    _turns.set(turns)
    async with turns.take(user_id):
        yield


PdfTurn = Annotated[None, Depends(pdf_turn, scope="function")]
