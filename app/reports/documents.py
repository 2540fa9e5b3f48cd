"""Any document as a PDF, in the reader's language and in every alphabet.

A template gets its content as JSON, so that no one's text is ever read as markup.
"""

import json
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from app import ROOT
from app.reports.lettering import han_languages, isolated
from app.timeline.label_types import Label
from app.translation import current_language

TEMPLATES = ROOT / "templates/reports"
SHARED = (TEMPLATES / "document.typ", TEMPLATES / "blocks.typ")
TYPESETTER = Path(__file__).with_name("typesetting.py")
TIMEOUT_SECONDS = 300  # a report takes about one; a typesetter that hangs must not keep its turn for ever


def typeset(
    template: Path, content: Mapping[str, object], pictures: Path | None = None, spoken_language: str | None = None
) -> bytes:
    """Sets a Typst template, which finds `content` as `data`, and all that document.typ and blocks.typ define.

    `content` holds what JSON can, and dataclasses such as `blocks.Section`. It needs a `title`, a `kind` to stand over
    that, `details` (a list of texts) to stand beside it, and a `footer`. The template draws what follows the title, as
    with `#data.sections.map(draw-section).join()`. It can read only the files in `pictures`.
    """
    texts: list[str] = []
    plain = _plain(content, texts)
    lettering = {"language": current_language(), "han_languages": han_languages(texts, spoken_language)}
    command: list[str | Path] = [sys.executable, "-P", TYPESETTER, pictures or TEMPLATES, *SHARED, template]
    data = json.dumps(plain | lettering).encode()
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True, timeout=TIMEOUT_SECONDS).stdout


def _plain(part: object, texts: list[str]) -> Any:
    """As JSON holds it. Its texts are also added to `texts`."""
    if isinstance(part, str):
        texts.append(part)
        return isolated(part)
    if part is None or isinstance(part, int | float):
        return part
    if isinstance(part, list | tuple):
        return [_plain(item, texts) for item in part]
    if isinstance(part, Label):
        return _plain(part.for_scripts() | {"ink": part.ink}, texts)
    fields = part if isinstance(part, Mapping) else vars(part)
    return {name: _plain(value, texts) for name, value in fields.items()}
