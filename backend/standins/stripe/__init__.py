"""A stand-in for Stripe that keeps state, with its shapes, its paging, its permissions and its awkward habits.

It follows Stripe's documentation and the SDK's types, and has never been compared with the real service.
Each noun's file has methods that set a scene. `server.py` has the routes and the faults.
"""

from standins.stripe.server import KEY, Fault, Stripe, running_stripe
from standins.stripe.store import DAY

__all__ = ["DAY", "KEY", "Fault", "Stripe", "running_stripe"]
