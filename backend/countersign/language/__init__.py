"""Reading and writing text, with no model and no I/O."""
