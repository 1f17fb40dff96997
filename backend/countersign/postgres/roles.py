"""The roles that the service connects as. `db/privileges/` says what each may do."""

import hashlib
import logging
import re
import secrets
from dataclasses import dataclass, field, fields

import psycopg
from psycopg import sql
from psycopg.conninfo import make_conninfo

from countersign.postgres.pools import Connection, fetch_one
from countersign.resources import PRIVILEGES

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Logins:
    """A conninfo for each role."""

    api: str = field(repr=False)
    investigator: str = field(repr=False)
    executor: str = field(repr=False)
    query: str = field(repr=False)


ROLES = tuple(role.name for role in fields(Logins))


def role_name(database: str, role: str) -> str:
    """Roles belong to the whole cluster, so each database has its own."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,45}", database):
        database = f"countersign_{hashlib.sha256(database.encode()).hexdigest()[:12]}"
    return f"{database}_{role}"


async def signed_in_role(conn: Connection) -> str:
    """Through a pooler, this is not always the name that was signed in with."""
    return str((await fetch_one(conn, "SELECT session_user AS role"))["role"])


async def logins(owner: Connection, owner_conninfo: str) -> Logins:
    """The passwords are in a table that only the owner reads, so that every replica finds the same ones."""
    rows = await (await owner.execute("SELECT role, password FROM role_passwords")).fetchall()
    # A shared pooler finds the database by what follows the role's name, as in Supabase's `role.projectref`.
    _, _, suffix = owner.info.user.partition(await signed_in_role(owner))
    return Logins(
        **{
            row["role"]: make_conninfo(
                owner_conninfo,
                dbname=owner.info.dbname,
                user=role_name(owner.info.dbname, row["role"]) + suffix,
                password=row["password"],
            )
            for row in rows
        }
    )


async def ensure_roles(owner: Connection, search_path: str) -> None:
    """Passwords are sent hashed, so that they are in no server log, unless the server refuses that."""
    try:
        await _set_up_roles(owner, search_path, hashed=True)
    except psycopg.errors.InsufficientPrivilege:
        raise
    except psycopg.Error as error:
        # Neon refuses only at the commit, and with no error code of its own.
        if not re.search(r"\bpasswords?\b", error.diag.message_primary or "", re.IGNORECASE):
            raise
        log.info("Postgres takes no hashed password, so the roles' passwords are sent as they are.")
        await _set_up_roles(owner, search_path, hashed=False)


async def _set_up_roles(owner: Connection, search_path: str, *, hashed: bool) -> None:
    database = owner.info.dbname
    names = {role: sql.Identifier(role_name(database, role)) for role in ROLES}
    async with owner.transaction():
        await owner.execute("CREATE TABLE IF NOT EXISTS role_passwords (role text PRIMARY KEY, password text NOT NULL)")
        # Until its library is loaded, only a superuser may store one of pg_trgm's settings.
        await owner.execute("SELECT show_limit()")
        for role, name in names.items():
            await _ensure_login(owner, role, hashed=hashed)
            await owner.execute(sql.SQL("GRANT CONNECT ON DATABASE {} TO {}").format(sql.Identifier(database), name))
            settings = {
                "search_path": "countersign_scoped" if role == "query" else search_path,
                "timezone": "'UTC'",
                "default_transaction_isolation": "'read committed'",
                "jit": "off",
                "random_page_cost": "1.1",  # The default is for spinning disks, and prefers reading whole tables.
                "pg_trgm.similarity_threshold": "0.4",
                # A frozen process must not hold a customer's lock for ever.
                "idle_in_transaction_session_timeout": "'15s'",
            }
            if role == "investigator":
                # What it writes can be done again. Only publishing asks to wait for the disk.
                settings["synchronous_commit"] = "off"
            for setting, value in settings.items():
                await owner.execute(sql.SQL(f"ALTER ROLE {{}} SET {setting} = {value}").format(name))
        await owner.execute(sql.SQL(_privileges()).format(database=sql.Identifier(database), **names))


async def _ensure_login(owner: Connection, role: str, *, hashed: bool) -> None:
    name = role_name(owner.info.dbname, role)
    cursor = await owner.execute(
        """INSERT INTO role_passwords VALUES (%s, %s) ON CONFLICT (role) DO UPDATE SET role = excluded.role
           RETURNING password, EXISTS (SELECT FROM pg_roles WHERE rolname = %s)""",
        (role, secrets.token_urlsafe(32), name),
    )
    (row,) = await cursor.fetchall()
    password = row["password"]
    if hashed:
        password = owner.pgconn.encrypt_password(password.encode(), name.encode(), b"scram-sha-256").decode()
    verb = sql.SQL("ALTER" if row["exists"] else "CREATE")
    await owner.execute(sql.SQL("{} ROLE {} LOGIN PASSWORD {}").format(verb, sql.Identifier(name), password))


def _privileges() -> str:
    return "\n".join(file.read_text(encoding="utf-8") for file in sorted(PRIVILEGES.glob("*.sql")))
