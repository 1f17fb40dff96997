"""The company's data: loading, look-up, docs and scoped queries."""
