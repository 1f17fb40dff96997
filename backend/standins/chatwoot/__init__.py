"""A stand-in for Chatwoot that keeps state, with its shapes, its paging, its rate limit and its awkward habits.

It follows Chatwoot's documentation and OpenAPI description, and has never been compared with the real service.
`store.py` and `portals.py` have the methods that set a scene. `server.py` has the routes and the faults.
"""

from standins.chatwoot.server import Chatwoot, Fault, running_chatwoot

__all__ = ["Chatwoot", "Fault", "running_chatwoot"]
