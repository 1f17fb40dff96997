"""`countersign users` and `countersign keys`."""

from typing import Annotated

import typer

from countersign.access import keys as api_keys
from countersign.access import people, sign_in_rules
from countersign.access.keys import KeyRole
from countersign.cli.live import as_api, code_key
from countersign.cli.output import print_table
from countersign.domain.authority import StaffRole
from countersign.oversight.audit import TERMINAL
from countersign.settings import load_settings

users = typer.Typer(help="Invite and manage the people who sign in.", no_args_is_help=True)
keys = typer.Typer(help="Create and revoke API keys.", no_args_is_help=True)

Who = Annotated[str, typer.Argument(help="Their e-mail address or id.")]


def _print_link(token: str) -> None:
    typer.echo("This link works once, for seven days:", err=True)
    typer.echo(people.link_url(str(load_settings().public_url or "http://127.0.0.1:8000"), token))


def _ways_in(person: people.Person) -> str:
    ways = {"provider": person.issuer, "password": person.has_password, "code": person.has_code}
    return ", ".join(name for name, has_it in ways.items() if has_it)


@users.command("list")
def list_users() -> None:
    """List everyone."""
    print_table(
        ("Id", "Name", "E-mail", "Role", "State", "Signs in with"),
        (
            (
                each.id,
                each.name,
                each.email,
                each.role,
                "disabled" if each.disabled else "active" if each.joined else "invited",
                _ways_in(each),
            )
            for each in as_api(people.list_people)
        ),
    )


@users.command()
def invite(email: str, name: Annotated[str | None, typer.Option()] = None, role: StaffRole = "agent") -> None:
    """Make an account, and print the link with which its owner chooses how to sign in."""
    _print_link(as_api(lambda conn: people.invite(conn, name or email, email, role, by=TERMINAL))[1])


@users.command()
def link(who: Who) -> None:
    """Print a new link, for a lapsed invitation, a forgotten password or a new account at the provider."""
    _print_link(as_api(lambda conn: people.reinvite(conn, who, by=TERMINAL))[1])


@users.command("role")
def set_role(who: Who, role: StaffRole) -> None:
    """Change someone's role."""
    as_api(lambda conn: people.change(conn, who, role=role, by=TERMINAL))


@users.command()
def rename(who: Who, name: str) -> None:
    """Correct someone's name."""
    as_api(lambda conn: people.change(conn, who, name=name, by=TERMINAL))


@users.command()
def disable(who: Who) -> None:
    """Stop someone signing in, and end their sessions."""
    as_api(lambda conn: people.change(conn, who, disabled=True, by=TERMINAL))


@users.command()
def enable(who: Who) -> None:
    """Let someone sign in again."""
    as_api(lambda conn: people.change(conn, who, disabled=False, by=TERMINAL))


@users.command("reset-code")
def reset_code(who: Who) -> None:
    """Remove someone's code, for a lost phone, and end their sessions."""
    from countersign.access import codes

    as_api(lambda conn: codes.remove(conn, who, by=TERMINAL))


@users.command()
def rules(
    passwords: Annotated[bool | None, typer.Option(help="Without them, only the provider signs people in.")] = None,
    require_code: Annotated[bool | None, typer.Option(help="Of everyone who approves and uses a password.")] = None,
) -> None:
    """Show or change how people may sign in."""
    settings = load_settings()
    now = as_api(
        lambda conn: sign_in_rules.change(
            conn,
            passwords=passwords,
            code_required=require_code,
            issuer=settings.issuer,
            key=code_key(settings),
            by=TERMINAL,
        )
    )
    typer.echo(f"Passwords are {'on' if now.passwords else 'off'}.")
    typer.echo(f"A code is {'required of everyone who approves' if now.code_required else 'optional'}.")


@keys.command("list")
def list_keys() -> None:
    """List every key."""
    print_table(
        ("Id", "Name", "Role", "Created", "Revoked", "Token ends in"),
        (
            (key.id, key.name, key.role, key.created_at.date(), key.revoked_at and key.revoked_at.date(), key.token_end)
            for key in as_api(api_keys.list_keys)
        ),
    )


@keys.command()
def create(name: str, role: KeyRole = "intake") -> None:
    """Make a key, and print its token."""
    key, token = as_api(lambda conn: api_keys.create(conn, name, role, by=TERMINAL))
    typer.echo(f"Made {key.id}. Its token cannot be shown again:", err=True)
    typer.echo(token)


@keys.command()
def revoke(key_id: str) -> None:
    """Revoke a key."""
    as_api(lambda conn: api_keys.revoke(conn, key_id, by=TERMINAL))
