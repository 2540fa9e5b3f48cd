"""What an OpenID provider's claims are worth: whose tokens are accepted, and whose address may open an account."""

import re
from dataclasses import dataclass
from typing import Any

from app.wording import one_line

Claims = dict[str, Any]
GOOGLE = "https://accounts.google.com"
TENANT = "{tenantid}"  # as it stands in the issuer that Entra's shared endpoints state


@dataclass(frozen=True)
class Issuer:
    url: str  # where the provider describes itself
    template: str | None = None  # of the tokens' issuers, where one provider signs for many organisations

    @classmethod
    def from_setting(cls, url: str) -> "Issuer":
        shared = re.fullmatch(r"(https?://[^/]+)/(common|organizations)(/v2\.0)?/?", url)
        if shared is None:
            return cls(url.rstrip("/"))
        return cls(f"{shared[1]}/{shared[2]}/v2.0", template=f"{shared[1]}/{TENANT}/v2.0")

    @property
    def is_google(self) -> bool:
        return self.url == GOOGLE

    def claims_options(self) -> dict[str, Any]:
        """For Authlib, which otherwise wants a token's issuer to be exactly the one that the provider states."""
        if self.is_google:
            return {"iss": {"values": [GOOGLE, GOOGLE.partition("://")[2]]}}
        if template := self.template:
            return {
                "tid": {"essential": True},
                "iss": {"validate": lambda claims, issuer: issuer == template.replace(TENANT, str(claims["tid"]))},
            }
        return {}

    def subject(self, claims: Claims) -> str:
        """Names one person for good. Google writes its own name in two ways."""
        return f"{GOOGLE if self.is_google else claims['iss']} {claims['sub']}"


def email_of(claims: Claims) -> str:
    return one_line(str(claims.get("email") or "")).lower()


def why_email_is_unproven(issuer: Issuer, claims: Claims) -> str | None:
    """A cause for the log, without personal data; None if the provider vouches for the address."""
    local, _, domain = email_of(claims).rpartition("@")
    if not (local and domain):
        return "the provider sent no email address; have it release the email claim"
    # An institution's own provider often sends neither claim, and hands out the addresses itself.
    for name in ("email_verified", "xms_edov"):
        if claims.get(name) is not None and not _is_true(claims[name]):
            return f"the email address is not verified ({name} is false)"
    if issuer.template and not _is_true(claims.get("xms_edov")):
        return (
            "any Entra tenant can claim any email address, and the token has no xms_edov to show it verified; "
            "add that optional claim, or set LECTERN_OIDC_ISSUER to your own tenant's"
        )
    return None


def why_domain_is_refused(issuer: Issuer, claims: Claims, domains: list[str]) -> str | None:
    """A cause for the log, without personal data; None if people of this domain get an account."""
    domain = email_of(claims).rpartition("@")[2]
    if domain not in domains:
        if any(domain.endswith(f".{listed}") for listed in domains):
            return f"the subdomain {domain!r} is not in LECTERN_OIDC_DOMAINS, which must name each one"
        return "the email address's domain is not in LECTERN_OIDC_DOMAINS"
    # Anyone can open a private Google account under a work address, and keep it after leaving.
    if issuer.is_google and not claims.get("hd"):
        return "the Google account is a private one, which no organisation manages (it has no hd claim)"
    if claims.get("hd") and str(claims["hd"]).lower() not in domains:
        return "the organisation that manages the account (its hd claim) is not in LECTERN_OIDC_DOMAINS"
    return None


def _is_true(value: object) -> bool:
    """Some providers send their booleans as text."""
    return str(value).lower() in ("true", "1")
