"""The stored rows as typed records. The state of a ticket, a proposal and an action is written only here."""
