-- Only the investigator calls a model, and it can start a count for no day but today.
GRANT SELECT, INSERT (usd), UPDATE (usd) ON model_spending TO {investigator};
