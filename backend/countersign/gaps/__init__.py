"""The questions that no article answered: grouping them by meaning, and trying articles on them."""
