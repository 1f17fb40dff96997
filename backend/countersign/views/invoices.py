"""A customer's invoices with their lines, a page at a time."""

from collections.abc import Collection, Sequence
from datetime import datetime
from itertools import accumulate, takewhile

from countersign.domain.invoices import Invoice, InvoiceStatus, LineKind
from countersign.errors import Invalid
from countersign.views.base import View

_MOST_UNPAID = 20


class LineView(View):
    id: str
    invoice_id: str
    kind: LineKind
    description: str
    amount: str
    quantity: int | None


class InvoiceView(View):
    id: str
    customer_id: str
    status: InvoiceStatus
    issued_at: datetime
    total: str
    number: str | None
    subscription_id: str | None
    currency: str
    due_at: datetime | None
    url: str | None
    failure_reason: str | None
    next_attempt_at: datetime | None
    period_start: datetime | None
    period_end: datetime | None
    lines: list[LineView]

    @classmethod
    def of(cls, invoice: Invoice, customer_id: str) -> "InvoiceView":
        return cls(
            id=invoice.id,
            customer_id=customer_id,
            status=invoice.status,
            issued_at=invoice.issued_at,
            total=invoice.total.decimal,
            number=invoice.number,
            subscription_id=invoice.subscription_id,
            currency=invoice.total.currency,
            due_at=invoice.due_at,
            url=invoice.url,
            failure_reason=invoice.failure_reason,
            next_attempt_at=invoice.next_attempt_at,
            period_start=invoice.period.start if invoice.period else None,
            period_end=invoice.period.end if invoice.period else None,
            lines=[
                LineView(
                    id=line.id,
                    invoice_id=invoice.id,
                    kind=line.kind,
                    description=line.description,
                    amount=line.amount.decimal,
                    quantity=line.quantity,
                )
                for line in invoice.lines
            ],
        )


def invoice_page(
    invoices: Sequence[Invoice], size: int, cursor: str | None, about: Collection[str | None] | None
) -> tuple[list[Invoice], str | None]:
    """Newest first, and the next cursor. An invoice and each of its lines count as a row, and none is split.

    On a ticket, `about` names invoices that are shown however old they are, as are the newest unpaid ones.
    """
    rows = invoices[::-1]
    start = next((place + 1 for place, each in enumerate(rows) if each.id == cursor), None) if cursor else 0
    if start is None:
        raise Invalid("bad_cursor", "That cursor names no invoice of this customer. Start again without one.")
    fitting = takewhile(lambda count: count <= size, accumulate(1 + len(each.lines) for each in rows[start:]))
    end = start + max(1, len(list(fitting)))
    shown: set[str | None] = {each.id for each in rows[start:end]}
    if about is not None:
        shown.update(about, [each.id for each in rows if each.is_unpaid][:_MOST_UNPAID])
    return [each for each in rows if each.id in shown], rows[end - 1].id if end < len(rows) else None
