-- The executor asks the providers what a restore has forgotten.
GRANT UPDATE (restored_at) ON stop_switch TO {executor};
