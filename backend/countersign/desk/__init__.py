"""Use cases with their SQL: tickets, approvals, actions, people and audit."""
