"""Countersign. Its routes, flags, settings and file formats are public; these modules are not."""
