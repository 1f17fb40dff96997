"""Customers and their balance."""

from dataclasses import dataclass

from standins.stripe.store import Object, Store, one


@dataclass
class Customers(Store):
    def add_customer(self, id: str | None = None, **fields: object) -> Object:
        usual = dict.fromkeys(("name", "email", "description", "currency", "discount")) | {"balance": 0}
        customer = self._add(self.customers, "customer", "cus", usual | fields, id)
        self._announce("customer.created", customer)
        return customer

    def delete_customer(self, id: str) -> None:
        with self.lock:
            self._announce("customer.deleted", self.customers[id])
            self.customers[id] = {"id": id, "object": "customer", "deleted": True}

    def add_balance_transaction(self, customer: str, amount: int, **fields: object) -> Object:
        """Negative is a credit. It has no event of its own."""
        with self.lock:
            holder = self.customers[customer]
            usual = dict.fromkeys(("description", "invoice", "credit_note")) | {
                "customer": customer,
                "amount": amount,
                "currency": "usd",
                "type": "adjustment",
                "ending_balance": holder["balance"] + amount,
            }
            entry = self._add(self.balance_transactions, "customer_balance_transaction", "cbtxn", usual | fields)
            self.edit(holder, balance=entry["ending_balance"], currency=holder["currency"] or entry["currency"])
        return entry

    def post_balance_transaction(self, customer: str, params: Object) -> Object:
        return self.add_balance_transaction(one(self.customers, customer)["id"], **params)
