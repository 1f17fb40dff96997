"""Removes a person's text and details. Ids, amounts and dates stay, for the books and the audit chain."""
