"""The header that has a browser save something under its lecture's name."""

import re
from urllib.parse import quote

from app.store.tables import Lecture


def attachment(lecture: Lecture, ending: str, title: str = "") -> dict[str, str]:
    title = re.sub(r'[\\/:*?"<>|]', "-", title or lecture.title)[:60]
    name = quote(f"{lecture.date} {title} {ending}", safe="")
    disposition = f"attachment; filename={ending}; filename*=UTF-8''{name}"
    return {"Content-Disposition": disposition}
