"""What a walk adds for a company that sells subscriptions."""

POLICY = """cancel = "webhook"
subscription_change = "webhook"
extend_trial = "webhook"

[plans.crew]
price = "15.00"
per_seat = true
[plans.terrain]
price = "9.00"
addon = true

[actions.send_archive]
title = "Send an archive"
"""
REQUESTS = {
    "Please cancel our subscription.": 4,
    "I forgot to cancel. Please cancel it and refund the last payment.": 3,
    "Please add two more seats.": 3,
}

_SEATS = 4
_ROWS = """
    INSERT INTO subscriptions (
        id, customer_id, plan, quantity, parent_id, status, "interval", period_start, period_end, currency
    )
    SELECT id, %(c)s, plan, quantity, parent, %(status)s, 'month', current_date - 3, current_date + 27, 'USD'
    FROM (VALUES (%(c)s || '-crew', 'crew', %(seats)s, NULL), (%(c)s || '-terrain', 'terrain', 1, %(c)s || '-crew'))
        AS v (id, plan, quantity, parent)
"""
_STORED = """
    SELECT status = 'cancelled' AS has_ended, cancel_at IS NOT NULL AS is_ending, plan, quantity,
           extract(day FROM period_end - period_start)::int - 30 AS added_days,
           coalesce(scheduled ->> 'plan', plan) AS next_plan,
           coalesce((scheduled ->> 'quantity')::int, quantity) AS next_quantity
    FROM subscriptions WHERE id = %s
"""


async def subscribe(app, customer_id, status):
    await app.db.execute(_ROWS, {"c": customer_id, "status": status, "seats": _SEATS})


async def check_the_plan(app, world, customer_id):
    """Its row is what the effects have made it, each taken once."""
    plan_id = f"{customer_id}-crew"
    wanted = {"has_ended": False, "is_ending": False, "added_days": 0, "plan": "crew", "quantity": _SEATS}
    coming = None
    for terms in (each.terms for each in world.effects.values() if each.terms["subscription_id"] == plan_id):
        assert not wanted["has_ended"], f"{terms} was done to a subscription that had ended."
        item = {name: terms[name] for name in ("plan", "quantity")}
        match terms["action"], terms["when"]:
            case "cancel", when:
                wanted["has_ended" if when == "now" else "is_ending"], coming = True, None
            case "reactivate", _:
                wanted["is_ending"] = False
            case "subscription_change", "now":
                wanted |= item
            case "subscription_change", _:
                coming = item
            case "extend_trial", _:
                wanted["added_days"] += terms["days"]
    wanted |= {f"next_{name}": (coming or wanted)[name] for name in ("plan", "quantity")}
    (stored,) = await app.sql(_STORED, plan_id)
    assert stored == wanted or (stored["has_ended"] and wanted["has_ended"]), f"{plan_id} is {stored}, not {wanted}."
