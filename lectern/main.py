"""The commands and their options. Each imports its work when it runs, which keeps --help quick."""

from pathlib import Path
from typing import Annotated, Literal

import typer

cli = typer.Typer(
    help="Review a lecture recording by what the class and the teacher were doing.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # drawing the help with Rich would double its time
    pretty_exceptions_enable=False,
)
Data = Annotated[Path | None, typer.Option(help="Folder for the database and the recordings.")]


@cli.command()
def serve(
    port: Annotated[int | None, typer.Option(help="Port to listen on; 8000 unless set.")] = None,
    host: Annotated[str | None, typer.Option(help="Address to listen on; only this machine unless set.")] = None,
    data: Data = None,
    worker: Annotated[bool, typer.Option(help="Also run a worker on this machine.")] = True,
) -> None:
    """Start the web application and a worker."""
    from lectern.serve import run_server
    from lectern.terminal import load_settings

    run_server(load_settings(port=port, host=host, data=data), worker)


@cli.command()
def worker(data: Data = None, one_process: Annotated[bool, typer.Option(hidden=True)] = False) -> None:
    """Analyse lectures from the queue."""
    from lectern.terminal import load_settings
    from lectern.work import run_process, run_worker

    (run_process if one_process else run_worker)(load_settings(data=data))


@cli.command()
def analyze(
    files: Annotated[list[Path], typer.Argument(help="A recording, or its consecutive parts in order.")],
    out: Annotated[Path, typer.Option(help="Folder for the report, the timeline's files and pictures.")],
    view: Annotated[
        Literal["students", "teacher", "both", "screen"] | None, typer.Option(help="What the recording shows.")
    ] = None,
    captions: Annotated[Path | None, typer.Option(help="WebVTT or SRT captions, used in place of recognition.")] = None,
    language: Annotated[str | None, typer.Option(help="The spoken language, such as en, ja or zh.")] = None,
    report_language: Annotated[Literal["en", "ja", "zh"], typer.Option(help="The language of report.pdf.")] = "en",
) -> None:
    """Analyse a recording without a server."""
    from lectern.analyze import analyze_files
    from lectern.terminal import load_settings

    analyze_files(load_settings(), files, out, view, captions, language, report_language)


@cli.command()
def add(
    paths: Annotated[list[Path], typer.Argument(help="Recordings, or folders of them.", readable=False)],
    owner: Annotated[str, typer.Option(metavar="EMAIL", help="The account whose lectures they become.")],
    course: Annotated[str, typer.Option(metavar="NAME", help="The course to put them in.")] = "",
    watch: Annotated[bool, typer.Option("--watch", help="Keep running, and add each new recording.")] = False,
    parts: Annotated[
        bool | None, typer.Option("--parts/--each", help="The files are parts of one lecture, or a lecture each.")
    ] = None,
    data: Data = None,
) -> None:
    """Make a lecture of each recording that has not been added before. The server may be running."""
    from lectern.adding.command import add_recordings
    from lectern.terminal import load_settings

    add_recordings(load_settings(data=data), paths, owner, course, watch, parts)


ServerAddress = typer.Option(help="A Lectern server, on which the recording becomes a lecture.")
Token = typer.Option(envvar="LECTERN_TOKEN", help="From that server’s Account page.")
Title = Annotated[str | None, typer.Option(help="Of the lecture; its date and time unless set.")]
Course = Annotated[str | None, typer.Option(help="Of the lecture.")]


@cli.command()
def live(
    source: Annotated[
        str,
        typer.Argument(envvar="LECTERN_SOURCE", help="rtsp:// or udp://, a camera such as /dev/video0, or a file."),
    ],
    out: Annotated[Path, typer.Option(help="Folder for the recording.")],
    to: Annotated[str | None, typer.Option(envvar="LECTERN_TO", help="rtmp://, rtsp:// or udp:// to send to.")] = None,
    microphone: Annotated[str, typer.Option(help="The ALSA device for a local camera, or none.")] = "default",
    ptz: Annotated[str | None, typer.Option(help="A second camera to steer: visca:// or visca-raw://.")] = None,
    ptz_source: Annotated[
        str | None, typer.Option(envvar="LECTERN_PTZ_SOURCE", help="That camera’s picture, named as SOURCE is.")
    ] = None,
    ptz_beside: Annotated[bool, typer.Option("--ptz-beside", help="The two lenses are within 30 cm.")] = False,
    paused: Annotated[bool, typer.Option("--paused", help="Start paused, so as to blank areas first.")] = False,
    host: Annotated[str, typer.Option(help="Address on which the pages listen.")] = "127.0.0.1",
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="Their port; any free one unless set.")] = None,
    server: Annotated[str | None, ServerAddress] = None,
    token: Annotated[str | None, Token] = None,
    title: Title = None,
    course: Course = None,
) -> None:
    """Direct, broadcast and record a lecture as it happens."""
    from lectern.live import HandOver, LiveOptions, run_live
    from lectern.terminal import load_settings

    options = LiveOptions(source, out, to, microphone, ptz, ptz_source, ptz_beside, paused, host, port)
    run_live(load_settings(), options, HandOver(server, token, title, course) if server else None)


@cli.command()
def send(
    folder: Annotated[Path, typer.Argument(help="The --out of `lectern live`.", exists=True, file_okay=False)],
    server: Annotated[str, ServerAddress],
    token: Annotated[str | None, Token] = None,
    title: Title = None,
    course: Course = None,
) -> None:
    """Make a lecture of each broadcast in a folder that has not been sent yet."""
    from lectern.live import HandOver, send_folder

    send_folder(folder, HandOver(server, token, title, course))


@cli.command()
def fetch_models() -> None:
    """Download all models, for instance to copy them to a machine without a network."""
    from lectern.terminal import ensure_models, load_settings
    from worker.models.catalogue import all_models

    settings = load_settings()
    ensure_models(settings, all_models(settings.speech_model))
    typer.echo(f"The models are in {settings.models}")


@cli.command()
def reset_password(email: str, data: Data = None) -> None:
    """Give an account a new password, and sign it out everywhere."""
    from lectern import operate
    from lectern.terminal import load_settings

    operate.reset_password(load_settings(data=data), email)


@cli.command()
def backup(folder: Annotated[Path, typer.Argument(help="A new or empty folder.")], data: Data = None) -> None:
    """Copy the database and all recordings. The server may be running."""
    from lectern import operate
    from lectern.terminal import load_settings

    operate.back_up(load_settings(data=data), folder)


@cli.command()
def restore(folder: Annotated[Path, typer.Argument(help="A backup.")], data: Data = None) -> None:
    """Fill an empty installation from a backup."""
    from lectern import operate
    from lectern.terminal import load_settings

    operate.restore(load_settings(data=data), folder)


@cli.command()
def move_database(url: Annotated[str, typer.Argument(help="Of an empty database.")], data: Data = None) -> None:
    """Move the database into another, as from SQLite to PostgreSQL. Stop the server first."""
    from lectern import operate
    from lectern.terminal import load_settings

    operate.move_database(load_settings(data=data), url)


@cli.command()
def check(data: Data = None) -> None:
    """Check that this machine can use the database, the queue and the data folder."""
    from lectern import operate
    from lectern.terminal import load_settings

    operate.check(load_settings(data=data))
