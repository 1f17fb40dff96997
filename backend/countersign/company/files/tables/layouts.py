"""The columns of each file, and the other headings by which they go."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Layout:
    """Each column maps to its other headings, separated by commas."""

    required: Mapping[str, str]
    optional: Mapping[str, str]
    only_with: tuple[str, ...] = ()  # The layout applies only to a file that has one of these headings.

    @property
    def columns(self) -> dict[str, str]:
        return {**self.required, **self.optional}


# Without these the amounts owed would differ, so a heading that is nearly one of them is not passed over as extra.
COSTLY_TO_MISS = ("monthly_amount", "refunds_id", "currency", "description")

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
CONTACTS = Layout(required={"customer_id": _OWNER, "email": _EMAIL}, optional={"name": _NAME, **NAME_PARTS})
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
    optional={},
)
