import pytest
from pydantic import ValidationError

from tests.signing_in import sign_in_settings

CLIENT = {"oidc_client_id": "desk", "oidc_client_secret": "hush"}
TENANT = "7c1e2a90-55b3-4d6f-8a21-0f9e3b7d4c11"
ENTRA = f"https://login.microsoftonline.com/{TENANT}/v2.0"


@pytest.mark.parametrize(
    ("given", "issuer"),
    [
        ({}, None),
        (CLIENT | {"oidc_google_domains": "Lumen.example, maps.example"}, "https://accounts.google.com"),
        (CLIENT | {"oidc_entra_tenant": TENANT.upper()}, ENTRA),
        (CLIENT | {"oidc_entra_tenant": TENANT, "oidc_issuer": f"{ENTRA}/"}, ENTRA),
        (CLIENT | {"oidc_issuer": " https://id.example/a/.well-known/openid-configuration"}, "https://id.example/a"),
    ],
)
def test_the_issuer_follows_from_the_settings(given, issuer):
    assert sign_in_settings(**given).issuer == issuer


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (CLIENT, "needs COUNTERSIGN_OIDC_CLIENT_ID"),
        ({"oidc_issuer": "https://id.example"}, "needs COUNTERSIGN_OIDC_CLIENT_ID"),
        (CLIENT | {"oidc_issuer": "http://id.example"}, "https address"),
        (CLIENT | {"oidc_issuer": "id.example"}, "https address"),
        (CLIENT | {"oidc_issuer": "https://accounts.google.com/"}, "Anyone can make a Google account"),
        (CLIENT | {"oidc_issuer": ENTRA}, "tenant's id"),
        (CLIENT | {"oidc_issuer": ENTRA.replace(TENANT, "common"), "oidc_entra_tenant": TENANT}, "tenant's id"),
        (CLIENT | {"oidc_entra_tenant": "common"}, "UUID"),
        (CLIENT | {"oidc_google_domains": " , "}, "domains with commas"),
        (CLIENT | {"oidc_google_domains": "@lumen.example"}, "domains with commas"),
        (CLIENT | {"oidc_google_domains": "lumen.example", "oidc_entra_tenant": TENANT}, "one sign-in provider"),
        ({"code_key": "short"}, "at least 32"),
    ],
)
def test_settings_that_are_incomplete_or_would_admit_strangers_are_refused(given, cause):
    with pytest.raises(ValidationError, match=cause):
        sign_in_settings(**given)
