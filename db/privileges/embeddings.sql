-- Only the investigator searches the docs.
GRANT SELECT, INSERT (digest, vector), DELETE ON embeddings TO {investigator};
