"""The watch page and the operator's page. The key in each one's address is all that admits anyone."""

import asyncio
import ipaddress
import secrets
import zlib
from collections.abc import AsyncIterator, Callable
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, StreamingResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from app import ROOT
from app.lectures.areas import Drawn
from app.settings import Settings
from app.translation import N_, Language, _, switch_language
from app.web import language as languages
from app.web.pages import page
from app.web.security import MAX_FORM_BYTES, NO_TELEMETRY, SecurityMiddleware
from worker.live.broadcast import Broadcast
from worker.live.controls import Hold
from worker.live.faults import Part
from worker.live.notices import NO_SIGNAL, PAUSED
from worker.media.frames import blanked
from worker.media.pictures import COVER_SIDE, fit_within, jpeg

POLL_SECONDS = 0.05  # of the programme, for each viewer
MAX_BLANKS = 50
ENDED = N_("The broadcast has ended.")
LOST = N_(
    "Lectern cannot tell where the blanked areas are, so the whole picture is grey. Turn the camera back, "
    "or pause, show the areas again and blank them anew."
)
FAULTS: dict[Part, str] = {
    "source": N_("No picture is coming from the camera. Lectern keeps trying."),
    "recording": N_("The recording cannot be written. Check the disk."),
    "output": N_("The streaming server cannot be reached. Lectern keeps trying."),
    "analysis": N_("The automatic shot has stopped. The picture is wide while it starts again."),
    "processor": N_("This computer is too slow, so viewers miss frames. The recording is whole."),
    "second_source": N_("No picture is coming from the second camera. The wide camera serves meanwhile."),
    "steering": N_("The second camera cannot be steered. The wide camera serves meanwhile."),
    "blanks": LOST,
}


async def _broadcast(request: Request, language: Language | None = None) -> Broadcast:
    if language:
        switch_language(language)
    return request.app.state.broadcast


Live = Annotated[Broadcast, Depends(_broadcast)]


def _admitting(own_key: Callable[[Broadcast], str]) -> APIRouter:
    async def admit(key: str, live: Live) -> None:
        if not secrets.compare_digest(key.encode(), own_key(live).encode()):
            raise HTTPException(404, _("This link does not belong to the present broadcast."))

    return APIRouter(dependencies=[Depends(admit)])


watch = _admitting(lambda live: live.entry.watch_key)
operate = _admitting(lambda live: live.entry.operator_key)


@watch.get("")
async def watch_page(request: Request) -> Response:
    return page(request, "broadcast/watch.html")


@watch.get("/state")
async def watch_state(live: Live) -> dict[str, Any]:
    board = live.board_picture
    if live.programme.has_ended:
        notice = ENDED
    elif live.controls.is_paused():
        notice = PAUSED
    else:
        notice = "" if live.compositor.has_signal else NO_SIGNAL
    return {"notice": _(notice), "hasEnded": live.programme.has_ended, "board": board and zlib.crc32(board)}


@watch.get("/stream")
async def watch_stream(live: Live) -> Response:
    """Fragmented MP4. It holds no thread, so that no number of viewers keeps the operator waiting."""

    async def chunks() -> AsyncIterator[bytes]:
        subscription = live.programme.subscribe("mp4")
        while (chunk := subscription.take()) is not None:
            if chunk:
                yield chunk
            await asyncio.sleep(POLL_SECONDS)

    return StreamingResponse(chunks(), media_type="video/mp4", headers={"X-Accel-Buffering": "no"})


@watch.get("/board.jpg")
async def watch_board(live: Live) -> Response:
    if not (board := live.board_picture):
        raise HTTPException(404, _("No board is in view."))
    return Response(board, media_type="image/jpeg")


@operate.get("")
async def operator_page(request: Request, live: Live) -> Response:
    return page(request, "broadcast/operate.html", watch_path=f"/watch/{live.entry.watch_key}")


@operate.get("/state")
async def operator_state(request: Request, live: Live) -> dict[str, Any]:
    direction, controls, moved = live.analysis.direction, live.controls, live.compositor.follower.moved
    return {
        "isPaused": live.entry.is_paused,
        "pauses": controls.pauses,
        "hasEnded": live.programme.has_ended,
        "hasPreview": _may_preview(request, live),
        "hold": controls.hold,
        "found": {"board": bool(direction.board_shot), "screen": bool(direction.screen_shot)},
        "shot": live.switcher.shot,
        "blanks": [{"id": blank.id, "box": moved.get(blank.id, blank.box)} for blank in live.entry.standing_blanks],
        "faults": [_(FAULTS[part]) for part in live.faults.parts],
        "notes": _notes(live),
    }


def _notes(live: Broadcast) -> list[str]:
    notes = []
    if not live.analysis.direction.has_found_room and not live.entry.is_paused:
        notes.append(_("The picture is wide until Lectern has found the room."))
    if live.steering and live.steering.is_barred_by(live.controls.blanks):
        notes.append(_("The second camera is not shown while an area is blanked, since it sees from another angle."))
    elif live.steering and not live.steering.is_calibrated and "steering" not in live.faults.parts:
        notes.append(_("The second camera is calibrating itself."))
    return notes


def _may_preview(request: Request, live: Broadcast) -> bool:
    """During a pause only the room's own computer sees the room, so that areas can be blanked before going on."""
    is_proxied = any(header in request.headers for header in ("Forwarded", "X-Forwarded-For", "X-Real-IP"))
    is_here = request.client is not None and ipaddress.ip_address(request.client.host).is_loopback and not is_proxied
    return live.compositor.wide is not None and (is_here or not live.controls.is_paused())


@operate.get("/wide.jpg")
def operator_preview(request: Request, live: Live) -> Response:
    wide = live.compositor.wide
    if wide is None or not _may_preview(request, live):
        raise HTTPException(404, _(PAUSED))
    return Response(jpeg(fit_within(blanked(wide, live.controls.blanks), COVER_SIDE)), media_type="image/jpeg")


@operate.post("/hold", status_code=204)
async def hold_shot(live: Live, hold: Annotated[Hold, Body(embed=True)]) -> None:
    live.controls.hold = hold


@operate.post("/pause", status_code=204)
def pause(live: Live) -> None:
    live.controls.pause()


@operate.post("/resume", status_code=204)
def resume(live: Live, pauses: Annotated[int, Body(embed=True)]) -> None:
    if not live.controls.resume(pauses):
        raise HTTPException(409, _("Someone has paused the broadcast again. It is still paused."))


@operate.post("/blanks", status_code=204)
def add_blank(live: Live, box: Annotated[Drawn, Body(embed=True)]) -> None:
    if len(live.controls.blanks) >= MAX_BLANKS:
        raise HTTPException(409, _("At most {count} areas can be blanked. Draw a larger one.", count=MAX_BLANKS))
    if live.controls.blanks and live.compositor.follower.is_lost:  # one drawn blind would lift the grey
        raise HTTPException(409, _(LOST))
    live.controls.add_blank(box)


@operate.post("/blanks/{blank_id}/remove", status_code=204)
def remove_blank(live: Live, blank_id: str) -> None:
    live.controls.remove_blank(blank_id)


def create_pages(broadcast: Broadcast, settings: Settings) -> ASGIApp:
    app = FastAPI(openapi_url=None, max_body_size=MAX_FORM_BYTES, telemetry=NO_TELEMETRY)
    app.state.broadcast, app.state.settings = broadcast, settings
    app.include_router(watch, prefix="/watch/{key}")
    app.include_router(operate, prefix="/operate/{key}")
    app.add_api_route("/texts/{language}.js", languages.script_texts)
    app.mount("/static", StaticFiles(directory=ROOT / "static"))

    @app.exception_handler(RequestValidationError)
    async def refuse_invalid(_request: Request, _error: RequestValidationError) -> Response:
        return JSONResponse({"detail": _("That is not valid. An area must lie within the picture.")}, 422)

    @app.exception_handler(404)
    async def refuse(request: Request, error: HTTPException) -> Response:
        if "text/html" in request.headers.get("Accept", ""):
            return page(request, "broadcast/unknown.html", 404)
        return JSONResponse({"detail": error.detail}, 404)

    return languages.LanguageMiddleware(SecurityMiddleware(app, is_https=False))
