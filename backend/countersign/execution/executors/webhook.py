"""Has the company's own backend carry an action out. `docs/executors.md` describes the protocol."""

import json
from collections.abc import Set
from dataclasses import dataclass
from typing import Annotated, Literal
from uuid import uuid4

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from countersign.domain.actions import ActionKind
from countersign.domain.execution import Order, Outcome
from countersign.domain.ledger import Standing
from countersign.domain.subscriptions import Item, Subscription
from countersign.integrations.signed_post import Endpoint, NoAnswer

_MAX_DETAIL = 300
_NOT_FOUND = Outcome("no_effect", problem="The backend has no record of it.")
# The backend may have begun the work before it gave one of these.
_INCONCLUSIVE = (408, 409, 425)


class _Verdict(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    status: Literal["done", "pending", "failed", "not_found"]
    id: str | None = None
    reference: Annotated[str, StringConstraints(max_length=255, pattern=r"^[^\x00-\x1f]*$")] | None = None
    detail: str | None = None


@dataclass(frozen=True)
class WebhookExecutor:
    endpoint: Endpoint

    async def send(self, order: Order) -> Outcome:
        return await self._ask(order.id, order.kind, order.id, {"type": "action.requested", "data": _terms(order)})

    async def look(self, order: Order) -> Outcome:
        found = await self._ask_after(order.id, order.kind)
        return found if found.settles else Outcome("no_effect", problem=found.problem)

    async def probe(self, uses: Set[str]) -> str | None:
        found = await self._ask_after(str(uuid4()), "refund")
        wrong = found.problem or "The backend says that an action that does not exist is done."
        return None if found == _NOT_FOUND else f"{wrong} To action.status for an unknown id it must answer not_found."

    async def _ask_after(self, action_id: str, kind: ActionKind) -> Outcome:
        # Only the id, so that a backend that ignores the type has nothing to act on.
        return await self._ask(action_id, kind, str(uuid4()), {"type": "action.status", "data": {"id": action_id}})

    async def _ask(self, action_id: str, kind: ActionKind, message_id: str, payload: dict[str, object]) -> Outcome:
        try:
            answer = await self.endpoint.post(message_id, json.dumps(payload))
        except NoAnswer as silence:
            result: Literal["unanswered", "no_effect"] = "unanswered" if silence.may_have_arrived else "no_effect"
            return Outcome(result, problem=f"The backend was asked. {silence}")
        verdict = _verdict_on(action_id, answer.body)
        succeeded, refused = 200 <= answer.status < 300, 400 <= answer.status < 500
        if verdict and (succeeded or (refused and verdict.status == "failed")):
            return _outcome_of(kind, verdict)
        if succeeded:
            # A catch-all page also answers 200.
            return Outcome("unanswered", problem="The backend's answer does not give this action's id and status.")
        harmless = refused and answer.status not in _INCONCLUSIVE
        return Outcome("no_effect" if harmless else "unanswered", problem=f"The backend answered {answer.status}.")


def _verdict_on(action_id: str, body: bytes) -> _Verdict | None:
    try:
        verdict = _Verdict.model_validate_json(body)
    except ValidationError:
        return None
    return verdict if verdict.id == action_id else None


def _outcome_of(kind: ActionKind, verdict: _Verdict) -> Outcome:
    said = " ".join("".join(c if c.isprintable() else " " for c in verdict.detail or "").split())
    detail, reference = f" It says: {said}" if said else "", verdict.reference or None
    match verdict.status:
        case "done":
            return Outcome("done", reference)
        case "failed":
            return Outcome("failed", reference, f"The backend refused it.{detail}"[:_MAX_DETAIL])
        case "pending":
            # Only a refund can honestly be announced before it is through.
            waiting = f"The backend has not finished it yet.{detail}"[:_MAX_DETAIL]
            return Outcome("pending" if kind == "refund" else "undecided", reference, waiting)
        case "not_found":
            return _NOT_FOUND


def _terms(order: Order) -> dict[str, object]:
    return {
        **order.terms,
        "id": order.id,
        "action": order.kind,
        "ticket_id": order.ticket_id,
        "customer_id": order.customer_id,
        "description": order.description,
        "amount": order.amount and order.amount.decimal,
        "currency": order.amount and order.amount.currency,
        "charge_id": order.charge_id,
        "charge_reference": order.charge_reference,
        "incident_id": order.incident_id,
        "before": _account(order.before),
        "after": _account(order.after),
        # An order that was first sent without these is sent again just as it was.
        **(_subscription_terms(order) if order.stored_action else {}),
    }


def _subscription_terms(order: Order) -> dict[str, object]:
    """Each subscription that the action changes, before and after, so that the backend has nothing to work out."""
    action = order.action
    proration = action.proration(order.at) if action and order.at else None
    pairs = zip(order.before.subscriptions, order.after.subscriptions, strict=True)
    return {
        "invoice_id": order.invoice_id,
        "subscriptions": [
            {"before": _subscription(old), "after": _subscription(new)} for old, new in pairs if old != new
        ],
        "proration": proration and proration.decimal,
    }


def _subscription(subscription: Subscription) -> dict[str, object]:
    times = {
        "period_start": subscription.period.start,
        "period_end": subscription.period.end,
        "trial_end": subscription.trial_end,
        "cancel_at": subscription.cancel_at,
    }
    return {
        "id": subscription.id,
        "status": subscription.status,
        "currency": subscription.currency,
        **_item(subscription.item),
        **{name: moment and moment.isoformat() for name, moment in times.items()},
        "scheduled": subscription.scheduled and _item(subscription.scheduled),
    }


def _item(item: Item) -> dict[str, object]:
    price = item.unit_amount and item.unit_amount.decimal
    return {"plan": item.plan, "quantity": item.quantity, "interval": item.interval, "unit_amount": price}


def _account(standing: Standing) -> dict[str, object]:
    price = standing.monthly_amount
    return {"plan": standing.plan, "status": standing.status, "monthly_amount": price and price.decimal}
