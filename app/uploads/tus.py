"""Resumable uploads, by version 1.0.0 of the tus protocol with its creation, expiration and termination extensions."""

import base64
from email.utils import formatdate
from typing import Annotated

from fastapi import APIRouter, Depends, Header, HTTPException, Request, Response

from app.accounts.access import CurrentUser
from app.store import Store
from app.store.sweep import ABANDONED_UPLOAD_SECONDS
from app.store.tables import TEXT_LIMIT, Upload
from app.timeline.wording import one_line
from app.uploads import receiving
from app.web.dependencies import Config, Database, Storage

VERSION = {"Tus-Resumable": "1.0.0"}
Size = Annotated[int, Header(ge=0, lt=receiving.NO_LIMIT)]


def _speaks_tus(_user: CurrentUser, tus_resumable: Annotated[str, Header(examples=["1.0.0"])] = "") -> None:
    if tus_resumable != "1.0.0":
        raise HTTPException(412, "Send the header Tus-Resumable: 1.0.0.", {"Tus-Version": "1.0.0"})


def _upload(upload_id: str, db: Database, store: Storage, user: CurrentUser) -> Upload:
    upload = receiving.find(db, store, user, upload_id)
    db.commit()  # frees the connection while a chunk arrives
    return upload


OwnUpload = Annotated[Upload, Depends(_upload)]
router = APIRouter(prefix="/uploads")
TUS = [Depends(_speaks_tus)]


@router.options("", status_code=204)
def describe_uploads(settings: Config, _user: CurrentUser) -> Response:
    """What this tus server supports."""
    features = {"Tus-Version": "1.0.0", "Tus-Extension": "creation,expiration,termination"}
    return Response(None, 204, VERSION | features | {"Tus-Max-Size": str(settings.max_upload_bytes)})


@router.post("", status_code=201, dependencies=TUS)
def begin_upload(
    request: Request,
    db: Database,
    store: Storage,
    settings: Config,
    user: CurrentUser,
    upload_length: Size,
    upload_metadata: Annotated[str, Header()] = "",
) -> Response:
    """Begins a resumable upload for any tus client. The metadata's `filename` names it; its id ends the `Location`."""
    pairs = dict(pair.strip().partition(" ")[::2] for pair in upload_metadata.split(","))
    try:
        name = one_line(base64.b64decode(pairs.get("filename", ""), validate=True).decode())[:TEXT_LIMIT] or "Recording"
    except ValueError:
        raise HTTPException(400, "The filename in Upload-Metadata is not UTF-8 in Base64.") from None
    if not upload_length:
        raise HTTPException(422, f"{name}: the file is empty.")
    upload = receiving.begin(db, store, settings, user, name, upload_length)
    return Response(None, 201, _state(store, upload) | {"Location": f"{request.url.path}/{upload.id}"})


@router.head("/{upload_id}", dependencies=TUS)
def find_offset(store: Storage, upload: OwnUpload) -> Response:
    """`Upload-Offset` says how many bytes have arrived."""
    return Response(None, 200, _state(store, upload) | {"Upload-Length": str(upload.size)})


@router.patch("/{upload_id}", status_code=204, dependencies=TUS, max_body_size=receiving.NO_LIMIT)
async def send_chunk(request: Request, store: Storage, upload: OwnUpload, upload_offset: Size) -> Response:
    """Sends the bytes that follow `Upload-Offset`."""
    if request.headers.get("Content-Type") != "application/offset+octet-stream":
        raise HTTPException(415, "Send chunks as application/offset+octet-stream.", VERSION)
    if upload_offset != store.media.upload(upload).stat().st_size:
        raise HTTPException(409, "That is not where the upload stands.", _state(store, upload))
    refusal = HTTPException(400, f"{upload.name} is longer than its Upload-Length.", VERSION)
    await receiving.receive(request, store, upload, upload_offset, upload.size, refusal)
    return Response(None, 204, _state(store, upload))


@router.delete("/{upload_id}", status_code=204, dependencies=TUS)
def give_up_upload(db: Database, store: Storage, upload: OwnUpload) -> Response:
    """Removes what has arrived."""
    receiving.discard(db, store, upload)
    return Response(None, 204, VERSION)


def _state(store: Store, upload: Upload) -> dict[str, str]:
    file = store.media.upload(upload).stat()
    expires = formatdate(file.st_mtime + ABANDONED_UPLOAD_SECONDS, usegmt=True)
    return VERSION | {"Upload-Offset": str(file.st_size), "Upload-Expires": expires}
