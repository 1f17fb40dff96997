"""A help centre as a source of articles."""
