"""All that can happen next. Customers and staff act through the HTTP API, and may be refused."""

from decimal import Decimal
from uuid import UUID

from countersign.tickets import conversations
from tests.at_random import selling
from tests.at_random.checks import terms_stored
from tests.at_random.world import Approval, Message, terms_in
from tests.builders import refund
from tests.service import COMPLAINT

REQUESTS = {
    COMPLAINT: 8,
    "You billed me two times for the same month. I want the second payment back.": 3,
    "Please move us down to the hobby plan.": 2,
    "Maps did not load for nine hours on the day of the outage. Can we have a credit?": 2,
    "How wide can an exported map be?": 2,
    "I want to speak to a manager.": 1,
}
AFTERTHOUGHTS = {
    "Any news on this?": 3,
    "Please do not refund anything. Both charges were right after all.": 3,
    "Never mind, leave the account as it is.": 1,
    "Thanks!": 1,
    COMPLAINT: 2,
}
FINISHED = ("resolved", "executed", "denied", "closed", "escalated", "needs_attention")
SECOND_APPROVER_ABOVE = 250
# What staff may fill in.
_TERMS = {
    "cancel": [{"when": "period_end"}] * 3 + [{"when": "now"}],
    "subscription_change": [{"quantity": 6}, {"quantity": 3}, {"quantity": 4}, {"plan": "studio"}],
    "extend_trial": [{"days": 3}, {"days": 9}],
}

STEPS = []  # Each with its weight, and whether it can happen now.


def step(weight, when=lambda walk: True):
    def add(take):
        STEPS.append((take, weight, when))
        return take

    return add


def on_a_ticket(weight, *statuses, when=lambda walk: True):
    """Now and then it is tried on a ticket in any other status."""

    def fitting(walk):
        return [each for each in walk.stored.tickets if not statuses or each["status"] in statuses]

    def add(take):
        async def choose(walk):
            ticket = walk.random.choice(walk.stored.tickets if walk.by_chance(0.15) else fitting(walk))
            await take(walk, ticket, f"{walk.name_of(ticket['id'])} ({ticket['status']})")

        step(weight, lambda walk: when(walk) and fitting(walk))(choose)
        return take

    return add


def _sells(walk):
    return walk.sells


def on_an_action(weight, fits):
    def fitting(walk):
        return [each for each in walk.stored.actions if fits(each)]

    def add(take):
        async def choose(walk):
            action = walk.random.choice(fitting(walk))
            await take(walk, action, f"the {action['kind']} of {walk.name_of(action['ticket_id'])}")

        step(weight, fitting)(choose)
        return take

    return add


# Customers


def _writer(walk, customer):
    who = walk.pick({"the holder": 12, "a contact": 2, "a stranger": 2, "someone who names the account": 1})
    return who, {
        "the holder": {"customer_id": customer.id, "email": customer.email, "verified": True},
        "a contact": {"email": customer.contact, "verified": True},
        "a stranger": {"email": f"somebody@near-{customer.id.lower()}.example"},
        "someone who names the account": {"customer_id": customer.id},
    }[who]


async def _note_message(walk, ticket_id, text, customer, who):
    (row,) = await walk.app.sql("SELECT max(id) FROM messages WHERE ticket_id = %s AND kind = 'inbound'", ticket_id)
    walk.world.messages.append(Message(row["max"], ticket_id, text, None if who == "a stranger" else customer.id))


@step(30, lambda walk: len(walk.world.tickets) < 2)
async def first_tickets(walk):
    await _open_a_ticket(walk, selling.REQUESTS if walk.sells and walk.by_chance(0.6) else REQUESTS)


@step(3)
async def another_ticket(walk):
    await _open_a_ticket(walk, REQUESTS if walk.by_chance(0.6) else AFTERTHOUGHTS)


async def _open_a_ticket(walk, texts):
    customer, text = walk.random.choice(walk.world.customers), walk.pick(texts)
    who, requester = _writer(walk, customer)
    what = f"#{len(walk.world.tickets) + 1} for {customer.id} from {who}: {text!r}"
    ticket = await walk.post(what, "tickets", text=text, requester=requester)
    walk.world.tickets[ticket["id"]] = (customer, who, requester)
    await _note_message(walk, ticket["id"], text, customer, who)


@on_a_ticket(3)
@on_a_ticket(3, "executing", "awaiting_task", "needs_attention")
async def follow_up(walk, ticket, name):
    customer, who, requester = walk.world.tickets[ticket["id"]]
    if walk.by_chance(0.2):
        who, requester = _writer(walk, customer)
    text = walk.pick(REQUESTS if walk.by_chance(0.4) else AFTERTHOUGHTS)
    path = f"tickets/{ticket['id']}/messages"
    assert await walk.post(f"{who} writes on {name}: {text!r}", path, text=text, requester=requester)
    await _note_message(walk, ticket["id"], text, customer, who)


# Staff


def _someone(walk):
    return walk.random.choice(walk.staff)


def _seen_to(walk, ticket):
    for message in walk.world.messages:
        message.seen_to |= message.ticket_id == ticket["id"]


@on_a_ticket(22, "awaiting_approval")
async def approve(walk, ticket, name):
    person, path = _someone(walk), f"tickets/{ticket['id']}"
    screen = await person.evidence(ticket)
    if (preview := screen["preview"]) is None:
        return walk.say(f"{name} has nothing to approve")
    edits = {"proposal_id": preview["proposal_id"]}
    if preview["amount"] and walk.by_chance(0.2):
        edits["amount"] = str((Decimal(preview["amount"]) * Decimal("0.9")).quantize(Decimal("0.01")))
        if not (preview := await walk.post(f"lower {name}", f"{path}/preview", person, **edits)):
            return
    shown = {int(each.get("message_id") or each["id"]) for each in screen["messages"] + screen["written_since"]}
    if walk.by_chance(0.15):
        walk.say(f"someone reads {name}, and is slow to approve")
        await walk.step()
    what = f"approve {name}: {preview['label']}"
    after = await walk.post(what, f"{path}/decision", person, decision="approve", terms=preview["terms"], **edits)
    if after is None:
        return
    actions = [terms_in(each) for each in preview["actions"]]
    signatures = walk.world.signatures.setdefault(preview["proposal_id"], {})
    signatures[person.id] = actions
    needed = 2 if any(Decimal(each["amount"] or 0) > SECOND_APPROVER_ABOVE for each in actions) else 1
    if actions and list(signatures.values()).count(actions) >= needed and after["status"] == "executing":
        approval = Approval(ticket["id"], screen["ticket"]["proposal"]["customer_id"], actions, shown)
        walk.world.approvals[preview["proposal_id"]] = approval


@on_a_ticket(2, "awaiting_approval")
async def deny(walk, ticket, name):
    if ticket["proposal_id"]:
        body = {"proposal_id": ticket["proposal_id"], "decision": "deny"}
        await walk.post(f"deny {name}", f"tickets/{ticket['id']}/decision", _someone(walk), **body)


@on_a_ticket(3, "executing")
async def undo(walk, ticket, name):
    path, proposal_id = f"tickets/{ticket['id']}/undo", ticket["proposal_id"]
    if proposal_id and await walk.post(f"undo {name}", path, _someone(walk), proposal_id=proposal_id):
        walk.world.approvals[proposal_id].taken_back = True


@on_a_ticket(1)
async def take(walk, ticket, name):
    await walk.post(f"take {name}", f"tickets/{ticket['id']}/take", _someone(walk))


@on_a_ticket(1)
async def close(walk, ticket, name):
    if (await walk.post(f"close {name}", "closures", _someone(walk), ticket_ids=[ticket["id"]]))["closed"]:
        _seen_to(walk, ticket)


@on_a_ticket(1, *FINISHED, "awaiting_task", "needs_identity")
async def reply(walk, ticket, name):
    if await walk.post(f"reply on {name}", f"tickets/{ticket['id']}/replies", _someone(walk), text="We are on it."):
        _seen_to(walk, ticket)


@on_a_ticket(1, "needs_identity", "escalated", "needs_attention")
async def send_draft(walk, ticket, name):
    if await walk.post(f"send the draft of {name}", f"tickets/{ticket['id']}/send-draft", _someone(walk)):
        _seen_to(walk, ticket)


@on_a_ticket(1)
async def reply_from_a_mail_program(walk, ticket, name):
    walk.say(f"a colleague answers {name} by mail")
    async with walk.api.connection() as conn:
        await conversations.answered_elsewhere(conn, UUID(ticket["id"]), "Leave it with me.")
    _seen_to(walk, ticket)


@on_a_ticket(2, "needs_identity", "escalated", "needs_attention")
async def pick_customer(walk, ticket, name):
    customer = walk.random.choice(walk.world.customers)
    path = f"tickets/{ticket['id']}/customer"
    picked = await walk.post(f"pick {customer.id} on {name}", path, _someone(walk), customer_id=customer.id)
    if picked and ticket["customer_id"] not in (None, customer.id):
        walk.world.reassigned.add(ticket["id"])


@on_a_ticket(9, *FINISHED, "awaiting_approval")
async def propose(walk, ticket, name):
    choices = await walk.app.owner.read(f"tickets/{ticket['id']}/choices")
    allowed = [each["proposes"] for each in choices if not each["obstacle"]] or [{"action": "resolve"}]
    if walk.sells and walk.by_chance(0.7):
        # One of each kind, or the many charges and add-ons would crowd the others out.
        walk.random.shuffle(allowed)
        new = {each["action"]: each for each in allowed if each.get("subscription_id") or each["action"] == "custom"}
        allowed = list(new.values()) or allowed
    actions = walk.random.sample(allowed, min(walk.pick({1: 2, 2: 3, 3: 2}), len(allowed)))
    for each in actions:
        if each["action"] == "credit" or (each["action"] == "refund" and walk.by_chance(0.5)):
            each["amount"] = walk.random.choice(["5.00", "10.00"])
        if each["action"] in _TERMS:
            each |= walk.random.choice(_TERMS[each["action"]])
    body = actions[0] | {"then": actions[1:]}
    if ticket["status"] == "awaiting_approval":
        body["replaces"] = ticket["proposal_id"]
    what = f"propose {[each['action'] for each in actions]} on {name}"
    if await walk.post(what, f"tickets/{ticket['id']}/proposals", _someone(walk), **body):
        _seen_to(walk, ticket)


@on_a_ticket(25, *FINISHED, when=lambda walk: walk.sells and not walk.running)
async def see_a_proposal_through(walk, ticket, name):
    """Step by step, too few would get so far that one change meets another."""
    await propose(walk, ticket, name)
    await walk.look()
    await approve(walk, ticket, name)
    await walk.end_undo_windows()
    await walk.look()
    if job := next((each for each in walk.stored.jobs if each["ticket_id"] == ticket["id"]), None):
        await walk.run(job)


@on_a_ticket(8, "awaiting_approval", when=_sells)
async def revise(walk, ticket, name):
    proposal = (await walk.app.owner.read(f"tickets/{ticket['id']}"))["proposal"]
    if not (proposal and proposal["actions"]):
        return
    place, action = walk.random.choice(list(enumerate(proposal["actions"])))
    terms = walk.random.choice(_TERMS.get(action["action"], [{"amount": "5.00"}]))
    change = {"drop": True} if walk.by_chance(0.4) else {"terms": terms}
    what, path = f"revise the {action['action']} of {name}: {change}", f"tickets/{ticket['id']}/revision"
    if await walk.post(what, path, _someone(walk), proposal_id=proposal["id"], place=place, **change):
        _seen_to(walk, ticket)
        walk.revisions += 1


@on_an_action(2, lambda action: action["state"] == "done" and action["kind"] != "refund")
@on_an_action(6, lambda action: action["state"] == "done" and action["terms"].get("subscription_id"))
async def revert(walk, action, name):
    path = f"tickets/{action['ticket_id']}/actions/{action['id']}/revert"
    if await walk.post(f"revert {name}", path, _someone(walk)):
        _seen_to(walk, {"id": action["ticket_id"]})


@on_an_action(8, lambda action: action["with_a_person"])
async def settle(walk, action, name):
    """They tell the truth: they look at the provider, and may do by hand what it has not done."""
    effect, terms = walk.world.effects.get(action["id"]), terms_stored(action)
    is_owed = action["kind"] != "refund" or walk.world.left_of(terms["charge_id"]) >= Decimal(terms["amount"])
    by_hand = not effect and is_owed and action["id"] not in walk.provider.refused and walk.by_chance(0.7)
    done = by_hand or bool(effect and not effect.returned)
    path = f"actions/{action['id']}/settlement"
    if (
        await walk.post(f"settle {name} as {'done' if done else 'not done'}", path, _someone(walk), done=done)
        and by_hand
    ):
        walk.world.take_effect(action, terms)


@step(1)
@step(6, lambda walk: walk.stopped)
async def stop_or_start(walk):
    walk.stopped = not walk.stopped
    assert await walk.post("stop" if walk.stopped else "start", "execution", stopped=walk.stopped)


@step(1)
async def switch_a_mode_on(walk):
    walk.modes = {walk.random.choice(["review", "shadow"]): True}
    assert await walk.post(f"modes {walk.modes}", "modes", **walk.modes)


@step(5, lambda walk: walk.modes)
async def switch_the_modes_off(walk):
    walk.modes = {}
    assert await walk.post("modes off", "modes", review=False, shadow=False)


# Time, and other systems


@on_a_ticket(1, "awaiting_approval")
async def expire(walk, ticket, name):
    walk.say(f"the proposal of {name} expires")
    await walk.app.sql("UPDATE proposals SET expires_at = now() - interval '1 s' WHERE id = %s", ticket["proposal_id"])


@step(1)
async def refund_any_charge_elsewhere(walk):
    await _refund_elsewhere(walk, walk.random.choice(list(walk.random.choice(walk.world.customers).charges)))


@on_an_action(6, lambda action: action["kind"] == "refund" and action["state"] in ("approved", "sent", "unknown"))
async def refund_the_same_charge_elsewhere(walk, action, name):
    await _refund_elsewhere(walk, action["charge_id"])


async def _refund_elsewhere(walk, charge_id):
    customer_id, _, name = charge_id.partition("-")
    if amount := min(walk.world.left_of(charge_id), Decimal(walk.random.choice(["15.00", "300.00"]))):
        walk.say(f"{amount} of {charge_id} is refunded elsewhere")
        walk.world.refunded_elsewhere[charge_id] += amount
        await walk.app.record(customer_id, refund(f"by-hand-{len(walk.story)}", str(amount), days=0, of=name))


@on_an_action(2, lambda action: action["kind"] == "refund" and action["state"] in ("unknown", "done"))
async def pay_or_return_a_refund(walk, action, name):
    if effect := walk.world.effects.get(action["id"]):
        effect.returned, effect.pending = effect.returned or walk.by_chance(0.6), False
        walk.say(f"the bank {'returns' if effect.returned else 'pays'} {name}")


# Workers


def _is_being_tried(action):
    return action["state"] in ("sent", "unknown") and not action["with_a_person"]


@step(40, lambda walk: walk.stored.jobs and len(walk.running) < 2)
async def run_a_job(walk):
    """Any one, even one that is running. One that stays is run again, as when its worker died before saying so."""
    if walk.by_chance(0.8):
        await walk.end_undo_windows()
    await walk.run(walk.random.choice(walk.stored.jobs), stays=walk.by_chance(0.1))


@step(8, lambda walk: any(each["check_at"] or each["held_for"] for each in walk.stored.actions))
@step(1)
async def do_the_chores(walk):
    walk.say("the chores run")
    await walk.chores()


@step(4, lambda walk: not walk.running and any(map(_is_being_tried, walk.stored.actions)))
async def outlast_an_outage(walk):
    """So long that the desk stops trying."""
    walk.provider.stuck_on = walk.pick(
        {"no effect": 1, "unanswered, with no effect": 1, "unanswered, with an effect": 1}
    )
    walk.say("an outage begins")
    # As if the provider had been busy eight more times.
    await walk.app.sql(
        """UPDATE actions SET attempts = attempts + 8, harmless_attempts = harmless_attempts + 8
           WHERE state IN ('sent', 'unknown') AND attempts > 0 AND ticket_id = ANY(%s::uuid[])""",
        list(walk.world.tickets),
    )
    await walk.chores()
    await walk.look()
    for job in walk.stored.jobs:
        await walk.run(job)
    walk.provider.stuck_on = None
    walk.say("the outage ends")
