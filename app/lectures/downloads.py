"""Sends something made from a lecture as a file named after it."""

import re
from urllib.parse import quote

from fastapi import Response

from app.store.tables import Lecture


def download(lecture: Lecture, content: bytes, extension: str, media_type: str) -> Response:
    title = re.sub(r'[\\/:*?"<>|]', "-", lecture.title)[:60]
    name = quote(f"{lecture.date} {title}.{extension}", safe="")
    disposition = f"attachment; filename=lecture.{extension}; filename*=UTF-8''{name}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})
