"""Checks the sign-in provider, and that the sign-in rules and stored codes leave a way in."""

from countersign.access import provider_sign_in, sign_in_rules
from countersign.access.code_key import CodeKey
from countersign.errors import Conflict
from countersign.evals.preflight.check import Check, listed
from countersign.integrations.oidc import Provider, ProviderTrouble
from countersign.postgres.migrate import applied_versions, as_owner, migration_files
from countersign.postgres.pools import Connection, fetch_all
from countersign.settings import PREFIX, Settings


async def check_sign_in(settings: Settings, owner_conninfo: str | None, key: CodeKey) -> list[Check]:
    checks = []
    if provider := Provider.configured(settings):
        checks.append(await _check_provider(provider, settings))
    if owner_conninfo:
        async with as_owner(owner_conninfo) as owner:
            if await applied_versions(owner) == migration_files().keys():
                checks += [*await _check_passwords(owner, settings), *await _check_codes(owner, key)]
    return checks


async def _check_provider(provider: Provider, settings: Settings) -> Check:
    name = "Sign-in provider"
    if not settings.public_url:
        return Check(name, "FAIL", f"It needs a fixed address to send people back to. Set {PREFIX}PUBLIC_URL.")
    redirect_uri = provider_sign_in.redirect_uri(str(settings.public_url))
    try:
        await provider.probe(redirect_uri)
    except ProviderTrouble as trouble:
        return Check(name, "FAIL", f"{provider.issuer}: {trouble}")
    return Check(name, "ok", f"It answers, and did not refuse the client. Its redirect URI must be {redirect_uri}")


async def _check_passwords(owner: Connection, settings: Settings) -> list[Check]:
    if (await sign_in_rules.read(owner)).passwords:
        return []
    try:
        await sign_in_rules.require_an_admin_at(owner, settings.issuer)
    except Conflict as refusal:
        return [Check("Passwords off", "FAIL", f"{refusal} Run: countersign users rules --passwords")]
    return [Check("Passwords off", "ok", "An admin is connected to the provider.")]


async def _check_codes(owner: Connection, key: CodeKey) -> list[Check]:
    query = "SELECT email, sealed_secret FROM authenticators JOIN people ON id = person_id WHERE confirmed"
    stored, unreadable, cause = await fetch_all(owner, query), [], ""
    for row in stored:
        try:
            key.open(row["sealed_secret"])
        except Conflict as refusal:
            unreadable.append(row["email"])
            cause = refusal.detail
    if unreadable:
        return [Check("Sign-in codes", "FAIL", f"{listed(unreadable)}: {cause}")]
    return [Check("Sign-in codes", "ok", "The key opens every stored code.")] if stored else []
