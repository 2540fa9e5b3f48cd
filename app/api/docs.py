"""The API's description, as OpenAPI and as a page drawn from it."""

from functools import cache
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.openapi.utils import get_openapi

from app.accounts.access import CurrentUser
from app.api import routes
from app.web.dependencies import SiteAddress
from app.web.pages import page

router = APIRouter(prefix="/api")


@router.get("/openapi.json")
def openapi() -> dict[str, Any]:
    return _described()


@router.get("/docs")
def docs_page(request: Request, _user: CurrentUser, site: SiteAddress) -> Response:
    return page(request, "api.html", paths=_described()["paths"], site=site)


@cache
def _described() -> dict[str, Any]:
    return get_openapi(title="Lectern", version=version("lectern"), routes=routes.api.routes)
