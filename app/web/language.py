"""Gives each request its reader's language, and gives templates and scripts their texts in it."""

import json
import re
from functools import cache

from fastapi import APIRouter, Response
from markupsafe import Markup, escape
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from app.translation import LANGUAGES, Language, catalogue, current_language, in_language, translations

CHOICE = re.compile(r"(?P<code>[a-z]+)(-[a-z0-9-]*)?(;q=(?P<weight>[01](\.[0-9]*)?))?")  # such as zh-cn;q=0.9
API = "/api/v1/"  # programs read its answers, so it speaks English to all
router = APIRouter()


def browser_language(accepted: str) -> Language:
    """The one of ours that an Accept-Language header weighs highest; of equals, the first."""
    best: Language = "en"
    best_weight = 0.0
    for choice in accepted.lower().replace(" ", "").split(","):
        if found := CHOICE.fullmatch(choice):
            code, weight = found["code"], float(found["weight"] or 1)
            if code in LANGUAGES and weight > best_weight:
                best, best_weight = code, weight
    return best


class LanguageMiddleware:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_for_people = scope["type"] == "http" and not scope["path"].startswith(API)
        accepted = Headers(scope=scope).get("Accept-Language", "") if is_for_people else ""
        with in_language(browser_language(accepted)):
            await self.app(scope, receive, send)


@cache
def _script_texts(language: Language) -> str:
    """Japanese and Chinese have one form for any count, so a plural needs only its first."""
    texts = {}
    for message in catalogue(language, "scripts"):
        if message.id and message.string:
            english, translated = (
                (message.id[0], message.string[0]) if message.pluralizable else (message.id, message.string)
            )
            texts[english] = translated
    return f"globalThis.translatedTexts = {json.dumps(texts, ensure_ascii=False)};"


@router.get("/texts/{language}.js")
async def script_texts(language: Language) -> Response:
    return Response(_script_texts(language), media_type="text/javascript")


def _filled(text: str, values: dict[str, object]) -> str:
    """Plain text, unless a value is markup such as a link: then everything else is escaped."""
    if any(isinstance(value, Markup) for value in values.values()):
        return escape(text).format(**values)
    return text.format(**values) if values else text


def _gettext(text: str, /, **values: object) -> str:
    return _filled(translations().gettext(text) if text else "", values)


def _ngettext(singular: str, plural: str, count: int, /, **values: object) -> str:
    return _filled(translations().ngettext(singular, plural, count), {"count": count, **values})


def _pgettext(context: str, text: str, /, **values: object) -> str:
    return _filled(translations().pgettext(context, text), values)


TEMPLATE_FUNCTIONS = {"_": _gettext, "ngettext": _ngettext, "pgettext": _pgettext, "current_language": current_language}
