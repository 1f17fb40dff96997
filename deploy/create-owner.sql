-- Run once by the Postgres image, on a new cluster. The password goes to an owner who is no superuser.
SET log_min_error_statement = panic; -- A statement holds the password.
\getenv password POSTGRES_PASSWORD
CREATE ROLE countersign_owner LOGIN CREATEROLE PASSWORD :'password';
CREATE DATABASE countersign OWNER countersign_owner;

-- With none, the superuser can log in only from inside the container.
ALTER ROLE postgres PASSWORD NULL;
