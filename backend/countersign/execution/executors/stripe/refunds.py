"""Refunds: through a credit note where the charge paid an invoice, and plain otherwise."""

from dataclasses import dataclass, replace

import stripe

from countersign.domain.execution import Order, Outcome
from countersign.execution.executors.stripe import credit_notes
from countersign.execution.executors.stripe.calls import (
    Object,
    Refused,
    all_if_allowed,
    all_of,
    amount_of,
    each_of,
    is_anothers,
    money_of,
    read,
    spoken,
    write,
)
from countersign.execution.executors.stripe.credit_notes import Books, NoNote
from countersign.integrations.stripe_account import ACTION_KEY, from_stripe
from countersign.integrations.stripe_marks import action_of

_CLOCKS_DIFFER_SECONDS = 300


@dataclass(frozen=True)
class Refunds:
    client: stripe.StripeClient

    async def find(self, order: Order) -> Outcome | None:
        charge = await self._charge(order)
        refunds = await all_of(self.client.v1.refunds.list_async, charge=charge["id"])
        if found := _plain_one(order, refunds):
            return found
        # A credit note's refund carries no mark.
        if all(map(action_of, refunds)):
            return None
        return await self._noted_one(order, await credit_notes.read_books(self.client, order, charge), refunds)

    async def carry_out(self, order: Order) -> Outcome:
        # In this order, so that a refund of ours that shows in the charge's total is always found.
        charge = await self._charge(order)
        refunds = await all_of(self.client.v1.refunds.list_async, charge=charge["id"])
        if found := _plain_one(order, refunds):
            return found
        books = await credit_notes.read_books(self.client, order, charge)
        if found := await self._noted_one(order, books, refunds):
            return found
        amount = amount_of(order)
        await self._require_refundable(charge, order, amount)
        try:
            return outcome_of(await credit_notes.refund(self.client, order, books, refunds))
        except NoNote as why:
            remark = str(why) or None
        made = await write(
            order,
            self.client.v1.refunds.create_async,
            charge=charge["id"],
            amount=amount,
            metadata={ACTION_KEY: order.id},
        )
        outcome = outcome_of(made)
        return replace(outcome, problem=outcome.problem or remark)

    async def _noted_one(self, order: Order, books: Books, refunds: list[Object]) -> Outcome | None:
        for note in books.notes or ():
            if action_of(note) == order.id:
                return outcome_of(await read(self.client.v1.refunds.retrieve_async, note["refunds"][0]["refund"]))
        if books.notes is None and any(_may_be_this(order, refund) for refund in refunds):
            problem = "Stripe has a new refund of this amount, and the key may not read whether it is this one."
            return Outcome("undecided", problem=problem)
        return None

    async def _charge(self, order: Order) -> Object:
        wanted = order.charge_reference or str(order.charge_id)
        if wanted.startswith(("ch_", "py_")):
            return await read(self.client.v1.charges.retrieve_async, wanted)
        if not wanted.startswith("pi_"):
            raise Refused("The charge has no Stripe id. It needs one that starts with ch_, py_ or pi_.")
        async for charge in each_of(self.client.v1.charges.list_async, payment_intent=wanted):
            if charge["status"] == "succeeded":
                return charge
        raise Refused("Stripe has no successful charge for this payment.")

    async def _require_refundable(self, charge: Object, order: Order, amount: int) -> None:
        if is_anothers(charge, order):
            raise Refused("In Stripe, this charge is another customer's.")
        if charge["currency"].upper() != money_of(order).currency:
            raise Refused(f"In Stripe, this charge is in {charge['currency'].upper()}.")
        if charge["status"] != "succeeded" or not charge["captured"]:
            raise Refused("In Stripe, this charge has not been paid.")
        # The charge stays `disputed` whoever wins.
        if charge["disputed"]:
            disputes = await all_if_allowed(self.client.v1.disputes.list_async, charge=charge["id"])
            if not disputes or not all(map(_is_over_and_the_money_stayed, disputes)):
                raise Refused("In Stripe, this charge is disputed.")
        if amount > (left := charge["amount_captured"] - charge["amount_refunded"]):
            raise Refused(f"In Stripe, only {from_stripe(left, charge['currency'])} of this charge is left.")


def _is_over_and_the_money_stayed(dispute: Object) -> bool:
    return dispute["status"] in ("won", "warning_closed") and bool(dispute["is_charge_refundable"])


def _plain_one(order: Order, refunds: list[Object]) -> Outcome | None:
    return next((outcome_of(refund) for refund in refunds if action_of(refund) == order.id), None)


def _may_be_this(order: Order, refund: Object) -> bool:
    """An earlier attempt may have made a credit note, before the key lost the right to read them."""
    is_new = order.at is not None and refund["created"] > order.at.timestamp() - _CLOCKS_DIFFER_SECONDS
    return is_new and not action_of(refund) and from_stripe(refund["amount"], refund["currency"]) == order.amount


def outcome_of(refund: Object) -> Outcome:
    id, status = refund["id"], refund["status"]
    if status == "succeeded":
        return Outcome("done", id)
    if status in ("failed", "canceled"):
        return Outcome("failed", id, f"Stripe could not pay it: {spoken(refund.get('failure_reason') or status)}.")
    why = "the customer must act" if status == "requires_action" else refund.get("pending_reason")
    return Outcome("pending", id, f"Stripe has not paid it yet: {spoken(why or 'processing')}.")
