"""`countersign mode`: review mode and shadow mode."""

import asyncio
from typing import Annotated

import typer

from countersign.cli import live
from countersign.cli.output import printable
from countersign.postgres.migrate import applied_versions, as_owner, migrated
from countersign.postgres.pools import Connection
from countersign.settings import load_settings


def mode(
    review: Annotated[bool | None, typer.Option(help="No reply goes to a customer without a person.")] = None,
    shadow: Annotated[bool | None, typer.Option(help="Propose, but send and carry out nothing.")] = None,
    disconnect: Annotated[str | None, typer.Option(help="Forget a helpdesk whose settings you have removed.")] = None,
) -> None:
    """Show the modes and the connections, or change a mode. It works before the first start too."""
    from countersign.channels.helpdesk import disconnecting
    from countersign.oversight import modes
    from countersign.views.modes import ModesView, read_modes

    async def change_and_read(conn: Connection) -> ModesView:
        if disconnect:
            await disconnecting.disconnect(conn, disconnect, live.OPERATOR)
        await modes.change(conn, live.OPERATOR, review=review, shadow=shadow)
        return await read_modes(conn)

    if (review, shadow) != (None, None):
        with live.database(load_settings(), create=True) as owner_conninfo:
            asyncio.run(_set_up_if_empty(owner_conninfo))
    now = live.as_api(change_and_read)
    default = "" if now.review_chosen else " Until you choose, it is on while a mailbox or a helpdesk is connected."
    typer.echo(f"Review mode is {'on' if now.review else 'off'}.{default}")
    typer.echo(f"Shadow mode is {'on' if now.shadow else 'off'}.")
    for each in now.connections:
        worked = f"It last worked at {each.worked_at:%Y-%m-%d %H:%M} UTC." if each.worked_at else "It has yet to work."
        typer.echo(printable(" ".join(filter(None, [f"{each.name}:", each.problem, worked]))))


async def _set_up_if_empty(owner_conninfo: str) -> None:
    """So that a mode is in force before any worker reads mail. An older database is left for `serve` to upgrade."""
    async with as_owner(owner_conninfo) as owner:
        if await applied_versions(owner):
            return
    async with migrated(owner_conninfo):
        return
