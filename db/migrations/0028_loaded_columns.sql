-- The columns that a running company may add to its CSV files, and that have been read. Each is read once.
ALTER TABLE company ADD loaded_columns text[] NOT NULL DEFAULT '{}';
