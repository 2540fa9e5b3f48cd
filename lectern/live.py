"""`lectern live` and `lectern send`."""

import signal
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import typer
import uvicorn
from rich.progress import TaskID

from app.settings import Settings
from lectern.terminal import BAD_INPUT, BAD_SURROUNDINGS, ensure_models, fail, listen, progress_bars, start_logging
from worker.live.addresses import Address, CannotBroadcast
from worker.live.broadcast import Broadcast
from worker.live.folder import BroadcastFolder, Entry
from worker.live.inputs.sources import Connection, LiveSource, SourceLost
from worker.live.outputs import handover, relay
from worker.live.pages import create_pages
from worker.live.ptz import visca
from worker.live.ptz.steering import SecondCamera
from worker.models.catalogue import PEOPLE, POSE

LAST_WORD_SECONDS = 1.5  # for which the pages are still served, so that those that are open learn of the end


@dataclass(frozen=True, repr=False)
class LiveOptions:
    source: str
    out: Path
    to: str | None
    microphone: str
    ptz: str | None
    ptz_source: str | None
    is_ptz_beside: bool
    is_paused: bool
    host: str
    port: int | None

    @property
    def second_camera(self) -> SecondCamera | None:
        if not (self.ptz or self.ptz_source):
            return None
        if not (self.ptz and self.ptz_source):
            raise CannotBroadcast("A second camera needs both --ptz and --ptz-source.")
        control = Address.parse(self.ptz, "--ptz", visca.PORTS)
        return SecondCamera(control, LiveSource.parse(self.ptz_source, "--ptz-source"), self.is_ptz_beside)


@dataclass(frozen=True, repr=False)
class HandOver:
    server: str
    token: str | None
    title: str | None
    course: str | None

    def connect(self) -> handover.Server:
        if not self.token:
            raise CannotBroadcast("--server needs a token from its Account page, as --token or LECTERN_TOKEN.")
        return handover.Server(Address.parse(self.server, "--server", handover.SCHEMES), self.token)

    @property
    def details(self) -> dict[str, str]:
        return {name: value for name, value in (("title", self.title), ("course", self.course)) if value}


def run_live(settings: Settings, options: LiveOptions, hand_over: HandOver | None) -> None:
    start_logging()
    with _in_one_line(BAD_INPUT):
        microphone = None if options.microphone == "none" else options.microphone
        source = LiveSource.parse(options.source, "SOURCE", microphone)
        to = Address.parse(options.to, "--to", relay.FORMATS) if options.to else None
        second_camera = options.second_camera
        if hand_over:
            _check_server(hand_over.connect())
        ensure_models(settings, [PEOPLE, POSE])
        connection = _join(source)
        folder = BroadcastFolder(options.out)
    with closing(folder):
        entry = folder.begin()
        entry.is_paused |= options.is_paused
        listener = listen(options.host, options.port or entry.port)
        entry.port = listener.getsockname()[1]
        broadcast = Broadcast(settings, connection, folder, entry, to, second_camera)
        with serving_pages(broadcast, settings, listener), _stopping_on_signals(broadcast):
            _announce(options, entry)
            broadcast.run()
        counts = broadcast.compositor
        typer.echo(f"The broadcast has ended: {counts.shown_frames} frames shown, {counts.dropped_frames} dropped.")
        if hand_over:
            _send(folder, [entry], hand_over)


def send_folder(path: Path, hand_over: HandOver) -> None:
    with _in_one_line(BAD_INPUT):
        hand_over.connect()
        folder = BroadcastFolder(path)
    with closing(folder):
        if not folder.unsent:
            typer.echo(f"{path} holds no broadcast that has not been sent.")
        _send(folder, folder.unsent, hand_over)


@contextmanager
def _in_one_line(status: int, advice: str = "") -> Iterator[None]:
    try:
        yield
    except CannotBroadcast as error:
        fail(f"{error}{advice}", status)


def _check_server(server: handover.Server) -> None:
    try:
        server.check()
    except handover.Unreachable as error:  # no reason to hold up a lecture
        typer.echo(f"{error} It is tried again at the end.", err=True)


def _join(source: LiveSource) -> Connection:
    try:
        return Connection(source)
    except SourceLost as error:
        raise CannotBroadcast(f"No picture from {source.name}: {error}.") from None


def _announce(options: LiveOptions, entry: Entry) -> None:
    host = socket.gethostname() if options.host in ("0.0.0.0", "::") else options.host
    site = f"http://{f'[{host}]' if ':' in host else host}:{entry.port}"
    typer.echo(f"Watch:   {site}/watch/{entry.watch_key}\nOperate: {site}/operate/{entry.operator_key}")
    if entry.parts:
        typer.echo("This continues the broadcast that was cut off.")
    if blanks := len(entry.standing_blanks):
        typer.echo(f"Areas still blanked from before: {blanks}.")
    doing = "Paused until the operator’s page resumes. It records" if entry.is_paused else "Recording"
    typer.echo(f"{doing} in {options.out}. Ctrl-C ends the broadcast.")


@contextmanager
def _stopping_on_signals(broadcast: Broadcast) -> Iterator[None]:
    def stop(*_: object) -> None:
        threading.Thread(target=broadcast.stop).start()  # not here, where it may interrupt the holder of a lock

    before = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def serving_pages(broadcast: Broadcast, settings: Settings, listener: socket.socket) -> Iterator[None]:
    # No access log: addresses hold the keys.
    pages = create_pages(broadcast, settings)
    config = uvicorn.Config(pages, log_level="error", access_log=False, proxy_headers=False, lifespan="off")
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="pages", daemon=True)
    thread.start()
    try:
        yield
        if server.server_state.connections:
            time.sleep(LAST_WORD_SECONDS)
    finally:
        server.should_exit = True
        thread.join(LAST_WORD_SECONDS)  # a viewer who has stopped reading is not waited for


def _send(folder: BroadcastFolder, entries: list[Entry], hand_over: HandOver) -> None:
    advice = f" The recording is kept: send it later with `lectern send {folder.path} --server …`."
    for entry in entries:
        with _in_one_line(BAD_SURROUNDINGS, advice), _showing_progress() as on_progress:
            lecture = handover.hand_over(folder, entry, hand_over.connect(), hand_over.details, on_progress)
        typer.echo(f"The lecture is at {lecture}" if lecture else "Nothing was recorded, so nothing is sent.")


@contextmanager
def _showing_progress() -> Iterator[handover.OnProgress]:
    tasks: dict[str, TaskID] = {}

    def show(step: str, done: float) -> None:
        if step not in tasks:
            tasks[step] = bars.add_task(step, total=1)
        bars.update(tasks[step], completed=done)

    with progress_bars() as bars:
        yield show
