"""What reads and writes words: one interface, a built-in engine and an LLM engine."""
