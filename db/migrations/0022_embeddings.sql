-- The vectors of the company's docs. Any row can be deleted: it is made again when it is needed.
CREATE TABLE embeddings (
    digest bytea PRIMARY KEY, -- Of the model and the text.
    vector bytea NOT NULL, -- Little-endian 32-bit floats.
    made_at timestamptz NOT NULL DEFAULT now()
);
