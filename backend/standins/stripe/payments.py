"""Charges, refunds and disputes. A charge does not name its invoice."""

from dataclasses import dataclass
from typing import Any

from standins.stripe.catalogue import Catalogue
from standins.stripe.store import Object, Refused, one

_CLOSED = ("won", "lost", "warning_closed", "prevented")


@dataclass
class Payments(Catalogue):
    refund_status: str = "succeeded"  # Of each new refund.

    def add_charge(self, customer: str | None, amount: int, id: str | None = None, **fields: object) -> Object:
        """One that paid no invoice."""
        usual: Object = dict.fromkeys(("description", "payment_intent", "failure_code", "failure_message")) | {
            "customer": customer,
            "amount": amount,
            "amount_captured": amount,
            "amount_refunded": 0,
            "billing_details": {},
            "currency": "usd",
            "status": "succeeded",
            "paid": True,
            "captured": True,
            "disputed": False,
            "refunded": False,
        }
        with self.lock:
            charge = self._add(self.charges, "charge", "ch", usual | fields, id)
            self._announce(f"charge.{charge['status']}", charge)
        return charge

    def add_hold(self, customer: str, amount: int, **fields: Any) -> Object:
        intent = self._add_intent(customer, amount, "usd", self.now(), status="requires_capture")
        held = self.add_charge(
            customer, amount, captured=False, amount_captured=0, payment_intent=intent["id"], **fields
        )
        intent["latest_charge"] = held["id"]
        return held

    def release_hold(self, charge: str) -> None:
        """Only its payment intent shows it: the charge is not marked refunded, and no refund is made."""
        intent = self.payment_intents[self.charges[charge]["payment_intent"]]
        intent.update(status="canceled", canceled_at=self.now())
        self._announce("payment_intent.canceled", intent)

    def add_refund(self, charge: str, amount: int, **fields: object) -> Object:
        paid = self.charges[charge]
        usual = {name: paid[name] for name in ("currency", "payment_intent")} | {
            "charge": charge,
            "amount": amount,
            "status": self.refund_status,
            "reason": None,
        }
        with self.lock:
            refund = self._add(self.refunds, "refund", "re", usual | fields)
            del refund["livemode"]
            self._tally(charge)
            self._announce("refund.created", refund)
            self._announce("charge.refunded", paid)
        return refund

    def settle_refund(self, refund: str, status: str, **fields: object) -> None:
        with self.lock:
            self.edit(self.refunds[refund], status=status, **fields)
            self._tally(self.refunds[refund]["charge"])
            if status == "failed":
                self._announce("refund.failed", self.refunds[refund])

    def add_dispute(self, charge: str, status: str = "needs_response") -> Object:
        paid = self.charges[charge]
        fields = {name: paid[name] for name in ("amount", "currency", "payment_intent")} | {
            "charge": charge,
            "reason": "general",
            "status": status,
            "is_charge_refundable": _leaves_it_refundable(status),
            "balance_transactions": [],
            "enhanced_eligibility_types": [],
            "evidence": {"enhanced_evidence": {}},
            "evidence_details": {
                "enhanced_eligibility": {},
                "has_evidence": False,
                "past_due": False,
                "submission_count": 0,
                "submission_method": "not_submitted",
            },
        }
        with self.lock:
            paid["disputed"] = True
            dispute = self._add(self.disputes, "dispute", "du", fields)
            self._announce("charge.dispute.created", dispute)
        return dispute

    def settle_dispute(self, dispute: str, status: str) -> None:
        """The charge stays `disputed`, whoever wins."""
        with self.lock:
            self.disputes[dispute].update(status=status, is_charge_refundable=_leaves_it_refundable(status))
            self._announce(f"charge.dispute.{'closed' if status in _CLOSED else 'updated'}", self.disputes[dispute])

    def post_refund(self, params: Object) -> Object:
        charge = one(self.charges, params.get("charge", ""))
        amount = params.get("amount", charge["amount_captured"] - charge["amount_refunded"])
        self._require_refundable(charge, amount)
        return self.add_refund(charge["id"], amount, metadata=params.get("metadata", {}), reason=params.get("reason"))

    def _require_refundable(self, charge: Object, amount: int) -> None:
        disputes = self._of(charge["id"], self.disputes)
        if charge["disputed"] and not (disputes and all(each["is_charge_refundable"] for each in disputes)):
            raise Refused(400, "The charge is disputed.", "charge_disputed")
        if not (left := charge["amount_captured"] - charge["amount_refunded"]):
            raise Refused(400, "The charge has already been refunded.", "charge_already_refunded")
        if not 0 < amount <= left:
            raise Refused(400, "The amount is greater than what is left of the charge.")

    def _add_intent(self, customer: str, amount: int, currency: str, at: int, status: str) -> Object:
        fields = dict.fromkeys(("latest_charge", "last_payment_error", "canceled_at")) | {
            "customer": customer,
            "amount": amount,
            "amount_capturable": amount if status == "requires_capture" else 0,
            "amount_received": 0,
            "currency": currency,
            "created": at,
            "status": status,
            "capture_method": "manual" if status == "requires_capture" else "automatic",
            "confirmation_method": "automatic",
            "payment_method_types": ["card"],
        }
        return self._add(self.payment_intents, "payment_intent", "pi", fields)

    def _live_refunds(self, charge: str) -> list[Object]:
        return [each for each in self._of(charge, self.refunds) if each["status"] not in ("failed", "canceled")]

    def _tally(self, charge: str) -> None:
        total, paid = sum(refund["amount"] for refund in self._live_refunds(charge)), self.charges[charge]
        paid.update(amount_refunded=total, refunded=total == paid["amount_captured"])


def _leaves_it_refundable(dispute_status: str) -> bool:
    return dispute_status == "won" or dispute_status.startswith("warning_")
