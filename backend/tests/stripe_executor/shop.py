"""One customer at the Stripe stand-in, with our view of them kept beside it. It needs no database."""

import copy
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal
from uuid import uuid4

from countersign.domain.actions import to_stored
from countersign.domain.execution import Order
from countersign.domain.subscriptions import Period, Subscription
from standins.stripe import DAY
from tests.domain.subscribed import POLICY, account, policy_with

PRICES = {
    "studio": ("Studio", 3000),
    "crew": ("Crew+", 1500),
    "crew yearly": ("Crew+", 15000, "year"),
    "agency": ("Agency", 40000),
    "terrain": ("Terrain", 900),
    "traffic": ("Traffic", 600),
}


def moment(seconds):
    return seconds and datetime.fromtimestamp(seconds, UTC)


class Shop:
    def __init__(self, stripe, executor):
        self.stripe, self.executor = stripe, executor
        self.customer = stripe.add_customer()["id"]
        self.prices = {name: stripe.add_price(*price)["id"] for name, price in PRICES.items()}
        self.now = stripe.now()
        self.standing = account().standing

    def subscribe(self, *add_ons, plan="crew", seats=4, percent=0, **fields):
        """Ten days ago. Here the plan's id is `s`, and an add-on's is its name."""
        bought = {plan: seats} | dict.fromkeys(add_ons, 1)
        coupon = self.stripe.add_coupon(percent)["id"] if percent else None
        items = [(self.prices[name], quantity) for name, quantity in bought.items()]
        made = self.stripe.add_subscription(self.customer, *items, start=self.now - 10 * DAY, coupon=coupon, **fields)
        self.subscription, self.percent = made, percent
        return self.read()

    def read(self):
        """Our view becomes what Stripe has now, without any schedule."""
        made, rows = self.subscription, []
        for item, (name, quantity) in zip(made["items"], self.items().items(), strict=True):
            plan, _, yearly = name.partition(" ")
            unit = self.stripe.prices[item["price"]]["unit_amount"]
            rows.append(
                Subscription(
                    plan if rows else "s",
                    POLICY.item(plan, quantity, "year" if yearly else "month", "USD", unit),
                    made["status"],
                    Period(moment(item["current_period_start"]), moment(item["current_period_end"])),
                    "USD",
                    Decimal(self.percent),
                    cancel_at=moment(made["cancel_at"]),
                    parent_id="s" if rows else None,
                    reference=made["id"],
                    item_reference=item["id"],
                )
            )
        self.standing = replace(self.standing, subscriptions=tuple(rows))
        return made

    def items(self):
        names = {id: name for name, id in self.prices.items()}
        return {names[item["price"]]: item["quantity"] for item in self.subscription["items"]}

    def order(self, action, **fields):
        now = moment(max(self.now, *(int(each.period.start.timestamp()) for each in self.standing.subscriptions), 0))
        if action.money is None:
            facts = account(*self.standing.subscriptions, policy=policy_with(subscriptions={"downgrades": "now"}))
            assessed = action.assess(replace(facts, now=now), override=False)
            assert not assessed.obstacle, assessed.reasons
            action = assessed.action
        return Order(
            *(str(uuid4()), "ticket", action.kind, self.customer, action.description),
            *(self.standing, action.applied_to(self.standing, now), action.money),
            stored_action=to_stored(action),
            at=now,
            plan_names=POLICY.plan_names(),
            **fields,
        )

    async def do(self, action, **fields):
        order = self.order(action, **fields)
        outcome = await self.executor.send(order)
        assert outcome.result == "done", outcome.problem
        self.standing = order.after
        return outcome

    async def refusal(self, order):
        """Why it fails, having changed nothing."""
        before = self.snapshot()
        outcome = await self.executor.send(order)
        assert (outcome.result, self.snapshot()) == ("failed", before)
        return outcome.problem

    def renew(self):
        """The total that is billed. None if it ends instead."""
        invoice = self.stripe.renew(self.subscription["id"])
        return invoice and invoice["total"]

    def snapshot(self):
        stores = "subscriptions subscription_schedules prorations invoices charges refunds credit_notes".split()
        return copy.deepcopy([getattr(self.stripe, name) for name in stores])
