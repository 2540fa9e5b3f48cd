"""Resumable uploads, by version 1.0.0 of the tus protocol with its creation, expiration and termination extensions.

`TusMiddleware` adds Tus-Resumable to every answer, and follows X-HTTP-Method-Override.
"""

import base64
from contextlib import suppress
from email.utils import formatdate
from typing import Annotated

from fastapi import APIRouter, Depends, Header, HTTPException, Request, Response

from app.accounts.access import CurrentUser
from app.store import Store
from app.store.tables import TEXT_LIMIT, Upload
from app.store.uploads import ABANDONED_UPLOAD_SECONDS, metadata_file
from app.translation import N_, _
from app.uploads import receiving
from app.uploads.middleware import VERSION
from app.web.dependencies import Config, Database, Storage
from app.web.errors import DISK_FULL, is_disk_full
from app.wording import one_line

CHUNK_TYPE = "application/offset+octet-stream"
Size = Annotated[int, Header(ge=0)]


def _speaks_tus(_user: CurrentUser, tus_resumable: Annotated[str, Header(examples=[VERSION])] = "") -> None:
    if tus_resumable != VERSION:
        raise HTTPException(412, f"Send the header Tus-Resumable: {VERSION}.", {"Tus-Version": VERSION})


def _states_length(request: Request) -> None:
    if "Upload-Defer-Length" in request.headers or "Upload-Length" not in request.headers:
        raise HTTPException(400, "Send the file’s size as Upload-Length. It cannot be deferred.")


def _upload(upload_id: str, db: Database, store: Storage, user: CurrentUser) -> Upload:
    upload = receiving.find(db, store, user, upload_id)
    db.commit()  # frees the connection while a chunk arrives
    return upload


OwnUpload = Annotated[Upload, Depends(_upload)]
router = APIRouter(prefix="/uploads")
TUS = [Depends(_speaks_tus)]


@router.options("", status_code=204, description=N_("What this tus server supports."))
def describe_uploads(settings: Config, _user: CurrentUser) -> Response:
    features = {
        "Tus-Version": VERSION,
        "Tus-Extension": "creation,expiration,termination",
        "Tus-Max-Size": str(settings.max_upload_bytes),
    }
    return Response(None, 204, features)


@router.post(
    "",
    status_code=201,
    dependencies=[*TUS, Depends(_states_length)],
    description=N_(
        "Begins a resumable upload for any tus client. The metadata's `filename` names it; its id ends the `Location`."
    ),
)
def begin_upload(
    request: Request,
    db: Database,
    store: Storage,
    settings: Config,
    user: CurrentUser,
    upload_length: Size,
    upload_metadata: Annotated[str, Header()] = "",
) -> Response:
    name = _text_in(upload_metadata, "filename") or "Recording"
    if not upload_length:
        raise HTTPException(422, _("{name}: the file is empty.", name=name))
    upload = receiving.begin(db, store, settings, user, name, upload_length, _text_in(upload_metadata, "owner"))
    if upload_metadata:
        metadata_file(store, upload.id).write_text(upload_metadata, "latin-1")
    return Response(None, 201, _state(store, upload) | {"Location": f"{request.url.path}/{upload.id}"})


@router.head(
    "/{upload_id}",
    dependencies=TUS,
    description=N_(
        "`Upload-Offset` says how many bytes have arrived. An upload that has become a recording stays complete."
    ),
)
def find_offset(db: Database, store: Storage, user: CurrentUser, upload_id: str) -> Response:
    try:
        upload = receiving.find(db, store, user, upload_id)
        headers = _state(store, upload) | {"Upload-Length": str(upload.size)}
    except receiving.NoSuchUpload:
        used = receiving.find_used(db, user, [upload_id])
        if used is None:
            raise
        return Response(None, 200, {"Upload-Offset": str(used.size), "Upload-Length": str(used.size)})
    with suppress(FileNotFoundError):
        headers["Upload-Metadata"] = metadata_file(store, upload.id).read_text("latin-1")
    return Response(None, 200, headers)


@router.patch(
    "/{upload_id}",
    status_code=204,
    dependencies=TUS,
    max_body_size=receiving.NO_LIMIT,
    description=N_("Sends the bytes that follow `Upload-Offset`."),
)
async def send_chunk(request: Request, store: Storage, upload: OwnUpload, upload_offset: Size) -> Response:

    def refusal(status: int, message: str) -> HTTPException:
        return HTTPException(status, message, _state(store, upload))

    def require_within_length(end: int) -> None:
        if end > upload.size:
            raise refusal(400, f"{upload.name} is longer than its Upload-Length.")

    if request.headers.get("Content-Type") != CHUNK_TYPE:
        raise refusal(415, f"Send chunks as {CHUNK_TYPE}.")
    if upload_offset != receiving.file_state(store, upload).st_size:
        raise refusal(409, "That is not where the upload stands.")
    require_within_length(upload_offset + int(request.headers.get("Content-Length", 0)))
    try:
        await receiving.receive(request, store, upload, upload_offset, require_within_length)
    except OSError as error:
        if is_disk_full(error):
            raise refusal(507, _(DISK_FULL)) from None
        raise
    return Response(None, 204, _state(store, upload))


@router.delete("/{upload_id}", status_code=204, dependencies=TUS, description=N_("Removes what has arrived."))
def give_up_upload(db: Database, store: Storage, upload: OwnUpload) -> None:
    receiving.discard(db, store, upload.id)


def _text_in(metadata: str, wanted: str) -> str:
    pairs = (pair.strip().partition(" ") for pair in metadata.split(","))
    values = {key: value for key, _space, value in pairs}
    try:
        text = base64.b64decode(values.get(wanted, ""), validate=True).decode()
    except ValueError:
        raise HTTPException(400, f"The {wanted} in Upload-Metadata is not UTF-8 in Base64.") from None
    return one_line(text)[:TEXT_LIMIT]


def _state(store: Store, upload: Upload) -> dict[str, str]:
    file = receiving.file_state(store, upload)
    expires = formatdate(file.st_mtime + ABANDONED_UPLOAD_SECONDS, usegmt=True)
    return {"Upload-Offset": str(file.st_size), "Upload-Expires": expires}
