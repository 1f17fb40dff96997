"""The engine for any OpenAI-compatible chat model."""
