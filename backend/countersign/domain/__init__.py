"""Money, the ledger, policy, what is owed and the invariants. Pure: no I/O and no clock."""
