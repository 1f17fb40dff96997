"""After a restore: finds what Stripe paid that this database has forgotten, so that nobody pays it again."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from countersign.company.handbook import in_force
from countersign.company.trial import is_a_trial
from countersign.domain.actions import CLASSES
from countersign.domain.execution import executors_of
from countersign.errors import SetupError
from countersign.oversight import audit
from countersign.postgres.pools import Connection, fetch_all, fetch_one, fetch_optional
from countersign.records import tickets
from countersign.records.steps import Step
from countersign.settings import PREFIX
from countersign.tickets import voiding

if TYPE_CHECKING:
    from countersign.execution.executors.stripe.executor import StripeExecutor
    from countersign.execution.executors.stripe.payments import Payment

_NOT_YET_SENT = "('queued', 'working', 'needs_identity', 'awaiting_approval')"
# For clocks that differ, and for what was under way during the backup.
_MARGIN = timedelta(days=1)


@dataclass(frozen=True)
class Forgotten:
    customer_id: str | None  # None if the charge is newer than the backup too.
    what: str


async def recover_payments(conn: Connection, stripe: "StripeExecutor | None") -> list[Forgotten]:
    """Puts each forgotten payment in the ledger, and its customer's open tickets before people."""
    handbook = (await in_force(conn)).handbook
    if stripe is None:
        if "stripe" in handbook.policy.executors.model_dump().values():
            raise SetupError(f"The policy pays through Stripe, so this needs {PREFIX}STRIPE_KEY.")
        return []
    forgotten = []
    async for customer_id, charge_id, payment in _payments(conn, stripe):
        # Not one that is only approved: it could be undone, and approved again under another id.
        known = await conn.execute(
            """SELECT FROM actions a WHERE id::text = %s
               AND (state IN ('sent', 'unknown') OR EXISTS (SELECT FROM billing WHERE action_id = a.id))""",
            (payment.action_id,),
        )
        if known.rowcount or payment.amount is None:
            continue
        kind = "refund" if payment.charge else "credit" if payment.amount.minor > 0 else "credit_reversal"
        what = f"a {kind.replace('_', ' ')} of {str(payment.amount).lstrip('-')} ({payment.reference})"
        forgotten.append(Forgotten(customer_id, what))
        if customer_id is None:
            continue
        async with conn.transaction():
            await tickets.lock_customer(conn, customer_id)
            if handbook.source is None:  # A source brings the row by itself.
                await _write_entry(conn, customer_id, kind, charge_id, payment)
            await _hand_over(conn, customer_id, f"Stripe shows {what}, made after the backup that was restored.")
    return forgotten


async def _payments(
    conn: Connection, stripe: "StripeExecutor"
) -> AsyncIterator[tuple[str | None, str | None, "Payment"]]:
    """Stripe lists credits only by customer, so those are sought where a ticket could repeat one."""
    backup = await fetch_one(
        conn,
        """SELECT coalesce(max(sent_at), (SELECT loaded_at FROM company)) AS at
           FROM actions WHERE sent_at < (SELECT restored_at FROM stop_switch)""",
    )
    async for refund in stripe.refunds_since(backup["at"] - _MARGIN):
        ids = [refund.charge, refund.payment_intent]
        charge = await fetch_optional(
            conn,
            "SELECT id, customer_id FROM billing WHERE kind = 'charge' AND (id = ANY(%s) OR reference = ANY(%s))",
            (ids, ids),
        )
        yield (charge["customer_id"], charge["id"], refund) if charge else (None, None, refund)
    waiting = await fetch_all(
        conn,
        """SELECT DISTINCT c.id, coalesce(c.stripe_id, c.id) AS stripe_id
            FROM tickets t JOIN customers c ON c.id = t.customer_id
            WHERE t.status NOT IN ('resolved', 'executed', 'denied', 'closed')
              AND starts_with(coalesce(c.stripe_id, c.id), 'cus_')""",
    )
    for customer in waiting:
        async for credit in stripe.credits_of(customer["stripe_id"]):
            yield customer["id"], None, credit


async def _write_entry(conn: Connection, customer_id: str, kind: str, charge_id: str | None, paid: "Payment") -> None:
    assert paid.amount
    await conn.execute(
        """INSERT INTO billing (
               id, customer_id, kind, status, amount_minor, currency, description, occurred_at, refunds_id
           ) VALUES (%s, %s, %s, 'completed', %s, %s, %s, %s, %s) ON CONFLICT (id) DO NOTHING""",
        (
            *(paid.reference, customer_id, kind, abs(paid.amount.minor), paid.amount.currency),
            *(paid.description, datetime.fromtimestamp(paid.created, UTC), charge_id),
        ),
    )


async def _hand_over(conn: Connection, customer_id: str, why: str) -> None:
    waiting = await fetch_all(
        conn,
        f"""SELECT id FROM tickets t
            WHERE customer_id = %s AND (
                status IN {_NOT_YET_SENT} OR EXISTS (
                    SELECT FROM actions WHERE ticket_id = t.id AND state = 'approved' AND place = 0
                )
            ) FOR NO KEY UPDATE""",
        (customer_id,),
    )
    for row in waiting:
        ticket = await tickets.read(conn, row["id"])
        await voiding.void(conn, ticket, "restored", why)
        step = Step(step="void", message=f"{why} Check whether it answered this ticket.")
        await tickets.move(conn, ticket.id, "hand_over", step)


async def beyond_reach(conn: Connection) -> list[int]:
    """The numbers of the tickets whose action may have been done where we cannot ask: by a backend, or by hand."""
    handbook = (await in_force(conn)).handbook
    trial = await is_a_trial(conn)
    proposable = [each for each in CLASSES if each.staff_may_propose]
    kinds = [
        each.kind for each in proposable if executors_of(each, handbook.policy, trial=trial) & {"webhook", "manual"}
    ]
    rows = await fetch_all(
        conn,
        f"""SELECT t.number FROM tickets t LEFT JOIN proposals p ON p.id = t.proposal_id
            WHERE (t.status IN {_NOT_YET_SENT} OR t.status IN ('executing', 'awaiting_task'))
              AND (jsonb_path_query_array(p.actions, '$[*].kind') ?| %(kinds)s::text[]
                   OR (p.kind IS NULL AND cardinality(%(kinds)s::text[]) > 0))
            ORDER BY t.number""",
        {"kinds": kinds},
    )
    return [row["number"] for row in rows]


async def declare_reconciled(conn: Connection, forgotten: int) -> None:
    async with conn.transaction():
        await conn.execute("UPDATE stop_switch SET restored_at = NULL")
        await audit.record(conn, audit.TERMINAL, "execution.reconciled", forgotten_payments=forgotten)
