"""The columns of each file, and the other headings by which they go."""

from collections.abc import Mapping
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Layout:
    """Each column maps to its other headings, separated by commas.

    Its own name wins over those, and those before a semicolon win over those after it.
    """

    required: Mapping[str, str]
    optional: Mapping[str, str]
    only_with: tuple[str, ...] = ()  # The layout applies only to a file that has one of these headings.
    # Without these the amounts owed would differ, so a heading that is nearly one of them is not passed over as extra.
    costly_to_miss: tuple[str, ...] = ("monthly_amount", "refunds_id", "currency", "description")
    looks_ahead: bool = False  # Its times may be years away.
    skips_bad_rows: bool = False  # Reading goes on below a row whose quotes are wrong.

    @property
    def columns(self) -> dict[str, str]:
        return {**self.required, **self.optional}


_CUSTOMER_ID = "customer number, customer no, client id, account id, account number, user id"
_OWNER = f"customer, client, account, {_CUSTOMER_ID}"
_NAME = "full name, customer name, contact name, client name"
_GIVEN = "first name, given name, given names, forename, forenames, first, fname, name first"
_FAMILY = "last name, family name, surname, last, lname, name last"


def _of_anyone(headings: str) -> str:
    forms = ("{}", "customer {}", "contact {}", "client {}", "user {}", "billing {}", "{} (metadata)")
    return ",".join(form.format(heading) for form in forms for heading in headings.split(","))


# Any of these may take the place of `name`. They are in the order in which they are joined.
NAME_PARTS = {
    "first_name": f"{_of_anyone(_GIVEN)}, vorname, prénom, prenom, nombre, nome, voornaam, förnamn, fornavn",
    "middle_name": f"{_of_anyone('middle name, middle names, middle initial')}, tussenvoegsel",
    "last_name": f"{_of_anyone(_FAMILY)}, nachname, familienname, nom, nom de famille, apellido, apellidos, cognome, "
    "sobrenome, apelido, achternaam, efternamn, efternavn, etternavn",
}
_EMAIL = "email address, mail, customer email, contact email"
_COMPANY = "company name, organisation, organization, business, business name, company (metadata)"
_PLAN = "plan name, tier, subscription, subscription plan, plan (metadata)"
_ACCOUNT_STATUS = "account status, customer status, subscription status"
_MONTHLY_AMOUNT = "monthly price, monthly fee, mrr, monthly_amount (metadata)"
_CREATED = "date, time, datetime, timestamp, created, created at, created date, created on"

CUSTOMERS = Layout(
    required={"id": f"customer id, {_CUSTOMER_ID}", "name": _NAME, "email": _EMAIL, "status": _ACCOUNT_STATUS},
    optional={
        "company": _COMPANY,
        "plan": _PLAN,
        "monthly_amount": _MONTHLY_AMOUNT,
        "currency": "currency code",
        **NAME_PARTS,
    },
)
STRIPE_CUSTOMERS = Layout(
    required={"id": f"customer id, {_CUSTOMER_ID}", "email": _EMAIL},
    optional={"name": _NAME, "status": _ACCOUNT_STATUS, "description": "", **CUSTOMERS.optional},
    only_with=("Created (UTC)", "Created date (UTC)", "Delinquent", "Total Spend"),
)
CONTACTS = Layout(required={"customer_id": _OWNER, "email": _EMAIL}, optional={"name": _NAME, "role": "", **NAME_PARTS})
BILLING = Layout(
    required={
        "id": "transaction id, payment id, billing id, entry id",
        "customer_id": _OWNER,
        "kind": "type, transaction type, entry type",
        "status": "state, payment status, transaction status",
        "amount": "total, value, sum",
        "occurred_at": f"occurred, transaction date, payment date, {_CREATED}",
    },
    optional={
        "currency": "currency code, ccy",
        "description": "memo, details, narrative",
        "refunds_id": "refund of, refunded charge, refunded charge id, original charge, original charge id, "
        "original transaction id",
    },
)
STRIPE_PAYMENTS = Layout(
    required={
        "id": "",
        "customer_id": "customer",
        "status": "",
        "amount": "",
        "amount_refunded": "",
        "currency": "",
        "occurred_at": "created, created date",
    },
    optional={
        "description": "",
        "refunded_at": "refunded date",
        "captured": "",
        "dispute_status": "",
        "payment_intent_id": "",
    },
    only_with=("Amount Refunded", "Created date (UTC)", "Created (UTC)"),
)
TICKETS = Layout(
    required={
        "id": "ticket id, ticket number, ticket no, ticket",
        "customer_id": _OWNER,
        "body": "message, description, text, content",
        "opened_at": f"opened, opened on, date opened, {_CREATED}",
    },
    optional={"subject": "title, summary", "status": "state, ticket status"},
)
INCIDENTS = Layout(
    required={
        "id": "incident id, incident number, incident",
        "title": "name, summary, description",
        "started_at": "start, started, start time, start date, began",
        "ended_at": "end, ended, end time, end date, resolved, resolved at",
    },
    optional={"only_for": ""},
)


def with_invoices(billing: Layout) -> Layout:
    """For a company that has invoices. For any other, such a column is an extra one."""
    return replace(billing, optional={**billing.optional, "invoice_id": "invoice; invoice number, invoice no"})


# Chargebee's exports put the kind of thing before each heading, as in "subscriptions.plan_id".
def _also_of(things: str, columns: Mapping[str, str]) -> dict[str, str]:
    def both(rank: str) -> str:
        return ",".join(f"{heading},{things} {heading}" for heading in rank.split(",") if heading)

    return {column: ";".join(map(both, (column, *others.split(";")))) for column, others in columns.items()}


def _ends_of_a_period(end: str, other: str) -> str:
    forms = ("current period {}", "current term {}", "current billing period {}", "billing period {}", "term {}")
    endings = (end, f"{end} date", f"{end}s at", other)
    return ",".join(form.format(ending) for form in ("period {}", *forms) for ending in endings)


_BELONGS_TO = f"customers id, {_CUSTOMER_ID}; customer, client, account"
_PERIOD_START, _PERIOD_END = _ends_of_a_period("start", "from"), _ends_of_a_period("end", "to")
_QUANTITY = "qty, seats, seat count, number of seats, plan quantity, item quantity; units, licences, licenses, users"

SUBSCRIPTIONS = Layout(
    required=_also_of(
        "subscriptions",
        {
            "id": "subscription item id; subscription id, sub id; subscription number, subscription",
            "customer_id": _BELONGS_TO,
            "plan": "plan id; plan name, tier; price id, item price id; product name; product; product id",
            "status": "subscription status, state",
            "interval": "billing interval, plan interval, billing period unit, billing cycle interval; "
            "billing cycle, billing frequency, frequency, billing period, term",
            "period_start": _PERIOD_START,
            "period_end": f"{_PERIOD_END}; renews at, renews on, renewal date, next renewal; "
            "next billing at, next billed at, next billing date",
        },
    ),
    optional=_also_of(
        "subscriptions",
        {
            "quantity": _QUANTITY,
            "unit_amount": "unit price, plan unit price, price per seat, price per unit, seat price",
            "amount": "plan amount; price",
            "currency": "currency code, ccy",
            "discount_percent": "discount percentage, discount pct, percent off, coupon percent off; discount",
            "interval_count": "billing cycle frequency, billing interval count, plan interval count",
            "trial_start": "trial start date, trial starts at, trial started at",
            "trial_end": "trial end date, trial ends, trial ends at, trial ends on",
            "cancel_at": "cancels at, cancel on, cancels on, cancel date",
            "cancel_at_period_end": "",
            "ended_at": "cancelled at, canceled at",
            "parent_id": "parent, parent subscription, parent subscription id, addon to, addon of",
        },
    ),
    costly_to_miss=("quantity", "unit_amount", "currency", "discount_percent", "trial_end", "cancel_at", "parent_id"),
    looks_ahead=True,
)
# Chargebee's "Billing Period" is a number, beside its unit.
CHARGEBEE_SUBSCRIPTIONS = replace(
    SUBSCRIPTIONS,
    optional={**SUBSCRIPTIONS.optional, "interval_count": "billing period, subscriptions billing period"},
    only_with=("Billing Period Unit", "subscriptions.billing_period_unit"),
)
_INVOICE_NUMBER = "invoice number, invoice no"
INVOICES = Layout(
    required={
        "id": f"invoice id; transaction id; {_INVOICE_NUMBER}, invoice, number",
        "customer_id": _BELONGS_TO,
        "status": "invoice status, state",
        "issued_at": f"issued, issued on, issue date, date issued, invoice date, billed at; date; {_CREATED}",
        "total": "invoice total, total amount, grand total; amount",
    },
    optional={
        "number": _INVOICE_NUMBER,
        "subscription_id": "subscription",
        "currency": "currency code, ccy",
        "due_at": "due, due date, due on, date due",
        "url": "hosted invoice url; invoice url, link, invoice link",
        "failure_reason": "failure message, decline reason",
        "next_attempt_at": "next attempt, next payment attempt, next retry, next retry at",
        "period_start": _PERIOD_START,
        "period_end": _PERIOD_END,
    },
    costly_to_miss=("currency", "subscription_id"),
    looks_ahead=True,
)
# Stripe's period is the one in which the invoice's items were gathered: the one before that which it pays for.
STRIPE_INVOICES = replace(
    INVOICES,
    optional={column: others for column, others in INVOICES.optional.items() if not column.startswith("period")},
    only_with=("Starting Balance", "Ending Balance"),
)
INVOICE_LINES = Layout(
    required={
        "id": "line id, line item id, invoice line id; line, line number, line no, item id",
        "invoice_id": f"invoice; transaction id; {_INVOICE_NUMBER}",
        "kind": "type, line type, item type, entity type",
        "description": "line description, item description; item, name, details",
        "amount": "line amount, line total; total",
    },
    optional={"quantity": _QUANTITY, "currency": "currency code, ccy"},
    costly_to_miss=("quantity",),
)
FACTS = Layout(
    required={"customer_id": _BELONGS_TO, "label": "fact, key, field, attribute, property; name", "value": ""},
    optional={"audience": "visibility"},
    costly_to_miss=("audience",),
)
