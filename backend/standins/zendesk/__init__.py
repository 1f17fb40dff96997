"""A stand-in for Zendesk that keeps state, with its shapes, its paging, its limits and its awkward habits.

It follows Zendesk's documentation and OpenAPI description, and has never been compared with the real service.
`tickets.py` and `help_center.py` have the methods that set a scene. `server.py` has the faults.
"""

from standins.zendesk.server import Fault, Zendesk, running_zendesk

__all__ = ["Fault", "Zendesk", "running_zendesk"]
