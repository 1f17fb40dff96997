"""The LangGraph graph that takes a ticket to the gate and on from it."""
