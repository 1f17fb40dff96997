-- What is connected, and the modes. Only the API changes a mode.
GRANT SELECT ON connections, modes TO {api}, {investigator}, {executor};
GRANT INSERT, UPDATE ON connections TO {executor};
GRANT DELETE ON connections TO {api};
GRANT UPDATE ON modes TO {api};
