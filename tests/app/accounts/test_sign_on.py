import re
from urllib.parse import urlsplit

import httpx2
import pytest

from app.accounts import sso_claims
from app.settings import Settings
from simulation.clients import PASSWORD, Site
from tests.helpers.provider import providing


class SignOn:
    """A site whose people sign on at a provider on loopback."""

    def __init__(self, site, provider):
        self.site, self.provider = site, provider
        self.owner = site.new_user("owner@example.edu")

    def callback(self, visitor, subject, email, start="/sso?next=/account", **claims):
        self.provider.person = {"sub": subject, "email": email} | claims
        back = urlsplit(httpx2.get(visitor.get(start).headers["Location"], trust_env=False).json()["location"])
        return f"{back.path}?{back.query}"

    def attempt(self, *identity, **claims):
        """The status, and the address of the account that is then open, if any."""
        visitor = self.site.visitor()
        status = visitor.get(self.callback(visitor, *identity, **claims)).status_code
        return status, re.findall(r"\w+@example\.\w+", visitor.get("/account").text)[:1]


@pytest.fixture
def settings(tmp_path):
    """One database is enough here."""
    return Settings(data=tmp_path / "data")


@pytest.fixture
def provider():
    with providing() as server:
        yield server


@pytest.fixture
def set_up(settings, store, models, provider):
    sites = []

    def with_issuer(path=""):
        client = {"oidc_client_id": "lectern", "oidc_client_secret": "secret", "oidc_domains": "example.edu"}
        sites.append(Site(settings.model_copy(update=client | {"oidc_issuer": provider.issuer + path}), store, models))
        return SignOn(sites[-1], provider)

    yield with_issuer
    for site in sites:
        site.app.state.store.engine.dispose()


def test_an_account_is_known_by_its_subject(set_up):
    sso = set_up()
    site, owner = sso.site, sso.owner
    assert sso.attempt("1", "new@example.edu") == sso.attempt("1", "renamed@example.edu") == (303, ["new@example.edu"])
    assert sso.attempt("4", "owner@example.edu") == (409, []), "an address alone opens no account"
    for forged in ({"aud": "another-client"}, {"nonce": "replayed"}, {"iss": "https://example.com"}, {"exp": 1}):
        assert sso.attempt("1", "new@example.edu", **forged) == (400, [])
    assert site.visitor().get(sso.callback(site.visitor(), "1", "new@example.edu")).status_code == 400
    assert site.visitor().submit("/login", email="new@example.edu", password=PASSWORD).status_code == 400

    connect = re.search(r'href="(/sso[^"]+)">Connect', owner.get("/account").text)[1].replace("&amp;", "&")
    owner.get(sso.callback(owner, "4", "owner@example.edu", connect))
    assert sso.attempt("4", "owner@example.edu") == (303, ["owner@example.edu"])


def test_each_refusal_logs_its_cause_and_names_nobody(set_up, caplog):
    sso = set_up()
    for email, claims, cause in [
        (None, {}, "no email address"),
        ("ada@example.edu", {"email_verified": False}, "not verified"),
        ("ada@example.edu", {"email_verified": "false"}, "not verified"),
        ("ada@example.edu", {"xms_edov": False}, "not verified"),
        ("ada@cs.example.edu", {}, "subdomain 'cs.example.edu'"),
        ("ada@ada.example.com", {}, "domain is not in LECTERN_OIDC_DOMAINS"),
    ]:
        assert sso.attempt("ada-1", email, name="Ada", **claims) == (403, [])
        assert cause in caplog.messages[-1]
    denial = {"error": "access_denied", "error_description": "AADSTS50105: ada@example.edu is not assigned"}
    assert sso.site.visitor().get("/sso/callback", params=denial).status_code == 400
    assert caplog.messages[-1].endswith("access_denied AADSTS50105")
    assert not re.search("ada", " ".join(caplog.messages), re.I)


def test_an_address_may_come_from_the_userinfo_endpoint(set_up, provider):
    provider.described = {"userinfo_endpoint": f"{provider.issuer}/userinfo"}
    sso = set_up()
    provider.profile = {"sub": "1", "email": "ada@example.edu", "email_verified": False}
    assert (sso.attempt("1", None), sso.attempt("2", None)) == ((403, []), (400, []))
    provider.profile["email_verified"] = True
    assert sso.attempt("1", None) == (303, ["ada@example.edu"])


def test_a_wrong_issuer_is_explained(set_up, provider, caplog):
    assert set_up("/example.edu/v2.0").site.visitor().get("/sso").status_code == 502
    assert f"must be the issuer that the provider states. The issuer '{provider.issuer}'" in caplog.text


@pytest.mark.parametrize("path", ["/common/v2.0", "/organizations/v2.0/", "/common"])
def test_entras_shared_endpoints_trust_no_tenants_word(set_up, provider, path):
    provider.described = {"issuer": f"{provider.issuer}/{{tenantid}}/v2.0"}
    sso = set_up(path)
    ours, theirs = ({"tid": tenant, "iss": f"{provider.issuer}/{tenant}/v2.0"} for tenant in ("ours", "theirs"))
    assert sso.attempt("1", "ada@example.edu", **ours, xms_edov=True) == (303, ["ada@example.edu"])
    assert sso.attempt("1", "ada@example.edu", **theirs) == (403, []), "the same subject in another tenant"
    assert sso.attempt("2", "grace@example.edu", **theirs, email_verified=True) == (403, [])
    assert sso.attempt("1", "ada@example.edu", iss=ours["iss"], tid="theirs") == (400, [])
    assert sso.attempt("1", "ada@example.edu", iss=ours["iss"]) == (400, [])


def test_a_google_account_must_be_managed_by_a_listed_domain(set_up, provider, monkeypatch):
    monkeypatch.setattr(sso_claims, "GOOGLE", provider.issuer)
    sso = set_up()
    for hosted in ({}, {"hd": "example.com"}):
        assert sso.attempt("1", "ada@example.edu", email_verified=True, **hosted) == (403, [])
    for issuer in (provider.issuer, provider.issuer.removeprefix("http://")):
        assert sso.attempt("1", "ada@example.edu", hd="example.edu", iss=issuer) == (303, ["ada@example.edu"])
