"""An admin's two rules: whether passwords work, and whether those who approve must add a code to theirs."""

from pydantic import BaseModel, Field

from countersign.access.code_key import CodeKey
from countersign.domain.authority import OWNER_ID
from countersign.errors import Conflict, Forbidden
from countersign.oversight import audit
from countersign.postgres.pools import Connection, fetch_one, fetch_optional


class SignInRules(BaseModel):
    passwords: bool = Field(description="If false, only the provider signs people in.")
    code_required: bool = Field(description="Of agents, leads and admins who sign in without the provider.")

    @property
    def admit_the_owner(self) -> bool:
        """The owner has neither a code nor an account at the provider."""
        return self.passwords and not self.code_required


async def read(conn: Connection) -> SignInRules:
    return SignInRules(**await fetch_one(conn, "SELECT * FROM sign_in_rules"))


async def require_passwords(conn: Connection) -> None:
    if not (await read(conn)).passwords:
        raise Forbidden("passwords_off", "An admin has turned passwords off. Sign in through your company's provider.")


async def require_the_owner_admitted(conn: Connection) -> None:
    if not (await read(conn)).admit_the_owner:
        raise Forbidden(
            "owner_shut_out",
            "While passwords are off or a code is required, the owner's link does not work, and the owner token only "
            "reads and submits tickets. Sign in with your own account, or run `countersign users rules`.",
        )


async def change(
    conn: Connection,
    *,
    passwords: bool | None = None,
    code_required: bool | None = None,
    issuer: str | None,
    key: CodeKey,
    by: str,
) -> SignInRules:
    """What is not given stays as it is. Sessions that the new rules would not have started end."""
    async with conn.transaction():
        was = SignInRules(**await fetch_one(conn, "SELECT * FROM sign_in_rules FOR UPDATE"))
        given = {"passwords": passwords, "code_required": code_required}
        changes = {name: value for name, value in given.items() if value not in (None, getattr(was, name))}
        if not changes:
            return was
        rules = was.model_copy(update=changes)
        if changes.get("code_required"):
            key.require()
        if changes.get("passwords") is False:
            await require_an_admin_at(conn, issuer)
            await conn.execute("DELETE FROM sessions WHERE method <> 'provider'")
        if not rules.admit_the_owner:
            await conn.execute("DELETE FROM sessions WHERE person_id = %s", (OWNER_ID,))
        await conn.execute(
            "UPDATE sign_in_rules SET passwords = %s, code_required = %s", (rules.passwords, rules.code_required)
        )
        await audit.record(conn, by, "sign_in.rules_changed", None, **changes)
    return rules


async def require_an_admin_at(conn: Connection, issuer: str | None) -> None:
    query = "SELECT id FROM people WHERE issuer = %s AND role = 'admin' AND disabled_at IS NULL LIMIT 1"
    if not await fetch_optional(conn, query, (issuer,)):
        cause = "no admin has signed in through the provider" if issuer else "no provider is set up"
        raise Conflict("would_lock_out", f"With passwords off no admin can sign in, because {cause}.")
