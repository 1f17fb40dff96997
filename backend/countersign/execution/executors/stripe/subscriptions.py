"""Makes the write that changes a subscription, with a mark by which it is found again.

One write has the whole effect and carries the mark. Those around it, which make or release a schedule, bill nothing.
"""

import contextlib
from dataclasses import dataclass
from typing import Any

import stripe

from countersign.domain.execution import Order, Outcome
from countersign.domain.money import Money
from countersign.execution.executors.stripe.calls import (
    Method,
    NotWritten,
    Object,
    Refused,
    each_of,
    in_our_words,
    read,
    write,
)
from countersign.execution.executors.stripe.live import Live, id_at_stripe
from countersign.execution.executors.stripe.operations import operation_of, work_out
from countersign.execution.executors.stripe.writes import End, Reschedule, Update
from countersign.integrations.stripe_account import ACTION_KEY, from_stripe
from countersign.integrations.stripe_marks import SCHEDULING_KEY, action_of

# Each action has a name of its own, since a later one would overwrite a shared name. Stripe allows 40 characters.
_MARK = "cs_"
_MARK_LENGTH = len(_MARK) + 36
# An object can have 50 names, and most are left to the company.
_MARKS_KEPT = 10


@dataclass(frozen=True)
class Subscriptions:
    client: stripe.StripeClient

    async def find(self, order: Order) -> Outcome | None:
        return await self._found(order, await self._retrieve(order))

    async def proration_of(self, order: Order) -> Money | None:
        """Makes every check that carrying it out would, and stops there."""
        live, change = await work_out(self.client, order, await self._retrieve(order))
        return None if isinstance(change, End) else _money(change.proration, live.subscription)

    async def carry_out(self, order: Order) -> Outcome:
        subscription = await self._retrieve(order)
        if found := await self._found(order, subscription):
            return found
        live, change = await work_out(self.client, order, subscription)
        if isinstance(change, End):
            await self._end(order, live)
            return Outcome("done", live.id)
        # If another worker made the change during the previews, they showed nothing to prorate.
        if change.proration is not None and (found := await self.find(order)):
            return found
        if isinstance(change, Update):
            await self._update(order, live, change)
        else:
            await self._reschedule(order, live, change)
        return Outcome("done", live.id, proration=_money(change.proration, subscription))

    async def _retrieve(self, order: Order) -> Object:
        _, was = operation_of(order)
        return await read(self.client.v1.subscriptions.retrieve_async, id_at_stripe(order, was), expand=["schedule"])

    async def _found(self, order: Order, subscription: Object) -> Outcome | None:
        if subscription["status"] == "canceled" and order.id in _comment(subscription):
            return Outcome("done", subscription["id"])
        mark = subscription["metadata"].get(_MARK + order.id)
        if mark is None and SCHEDULING_KEY in subscription["metadata"]:
            # A schedule keeps its metadata once it is released.
            async for each in each_of(
                self.client.v1.subscription_schedules.list_async, customer=subscription["customer"]
            ):
                mark = mark or (each["metadata"] or {}).get(_MARK + order.id)
        if mark is None:
            return None
        _, _, proration = mark.partition(" prorated ")
        return Outcome(
            "done", subscription["id"], proration=_money(int(proration) if proration else None, subscription)
        )

    async def _end(self, order: Order, live: Live) -> None:
        """This call takes no metadata. It neither credits the unused time nor invoices anything."""
        comment = f"{_comment(live.subscription)} (Countersign action {order.id})".strip()
        await write(
            order,
            self.client.v1.subscriptions.cancel_async,
            live.id,
            prorate=False,
            invoice_now=False,
            cancellation_details={"comment": comment},
        )

    async def _update(self, order: Order, live: Live, change: Update) -> None:
        if live.schedule and not live.schedule_has_work:
            await self._release(order, live.schedule)
        marks = _marks(order, live.subscription, change.proration)
        await write(order, self.client.v1.subscriptions.update_async, live.id, **change.params, metadata=marks)

    async def _reschedule(self, order: Order, live: Live, change: Reschedule) -> None:
        schedule = await self._schedule_for(order, live)
        present = change.present | {"start_date": schedule["current_phase"]["start_date"]}
        try:
            await write(
                order,
                self.client.v1.subscription_schedules.update_async,
                schedule["id"],
                phases=[present, change.coming] if change.coming else [present],
                end_behavior="cancel" if change.then_ends else "release",
                proration_behavior="none" if change.proration is None else "create_prorations",
                metadata=_marks(order, schedule, change.proration) | {ACTION_KEY: order.id},
            )
        except NotWritten as failure:
            if failure.outcome.result == "failed" and not live.schedule_has_work:
                await self._tidy(order, schedule)
            raise
        if not change.coming and not change.then_ends:
            await self._tidy(order, schedule)

    async def _schedule_for(self, order: Order, live: Live) -> Object:
        if live.schedule and (live.schedule_has_work or not action_of(live.schedule)):
            return live.schedule
        # A spent one is never used again, so a late call to release it can do no harm.
        if live.schedule:
            await self._release(order, live.schedule)
        v1 = self.client.v1
        if SCHEDULING_KEY not in live.subscription["metadata"]:
            await _prepare(order, "mark", v1.subscriptions.update_async, live.id, metadata={SCHEDULING_KEY: order.id})
        return await _prepare(order, "schedule", v1.subscription_schedules.create_async, from_subscription=live.id)

    async def _release(self, order: Order, schedule: Object) -> None:
        """Never its `cancel`, which ends the subscription."""
        release = self.client.v1.subscription_schedules.release_async
        await _prepare(order, f"release:{schedule['id']}", release, schedule["id"])

    async def _tidy(self, order: Order, schedule: Object) -> None:
        """A spent schedule blocks changes in Stripe's portal. If this fails, it lapses at the renewal."""
        with contextlib.suppress(stripe.StripeError, Refused):
            await self._release(order, schedule)


async def _prepare(order: Order, step: str, method: Method, *ids: str, **params: Any) -> Object:
    """However this ends, the order has not had its effect, so its errors count as a read's do."""
    try:
        made: Object = (await method(*ids, params=params, options={"idempotency_key": f"{order.id}:{step}"})).to_dict()
    except stripe.InvalidRequestError as error:
        raise Refused(f"Its schedule could not be made or released. {in_our_words(error)}") from None
    return made


def _marks(order: Order, holder: Object, proration: int | None) -> dict[str, str]:
    """The order's mark, and empty values that remove the oldest. The figure is kept for an answer that is lost."""
    assert order.at, "Every order for a subscription says when it was first sent."
    metadata = holder["metadata"] or {}
    earlier = [name for name in metadata if name.startswith(_MARK) and len(name) == _MARK_LENGTH]
    oldest = sorted(earlier, key=metadata.__getitem__, reverse=True)[_MARKS_KEPT - 1 :]
    value = order.at.isoformat() + ("" if proration is None else f" prorated {proration}")
    return dict.fromkeys(oldest, "") | {_MARK + order.id: value}


def _comment(subscription: Object) -> str:
    return (subscription["cancellation_details"] or {}).get("comment") or ""


def _money(amount: int | None, subscription: Object) -> Money | None:
    return None if amount is None else from_stripe(amount, subscription["currency"])
