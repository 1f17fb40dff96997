-- The API takes a file in, an execute worker reads a helpdesk, and the investigator judges.
GRANT SELECT, INSERT, DELETE, UPDATE (state, problem, engine, skipped, skipped_count, notes) ON backtests TO {api};
GRANT SELECT, UPDATE (state, problem, helpdesk, skipped, skipped_count) ON backtests TO {executor};
GRANT SELECT, UPDATE (state, problem, estimate, engine, policy_version, report) ON backtests TO {investigator};
GRANT SELECT, INSERT ON backtest_tickets TO {api}, {executor};
GRANT SELECT, UPDATE (ticket, result) ON backtest_tickets TO {investigator};
