from datetime import timedelta

from countersign.company.files.tables.records import IncidentRecord
from tests.company_folders import NOW, only_problem, records_of

INCIDENTS = "id,title,started_at,ended_at\n"


def test_an_incident_with_no_end_is_still_going_on(tmp_path):
    incidents = records_of(IncidentRecord, tmp_path, incidents=INCIDENTS + "i1,Down,2 hours ago,")
    assert incidents == [("i1", "Down", NOW - timedelta(hours=2), None, None)]


def test_an_incident_cannot_end_before_it_starts(tmp_path):
    problem = only_problem(tmp_path, incidents=INCIDENTS + "i1,Down,2 hours ago,3 hours ago")
    assert problem.startswith("incidents.csv, line 2, column ended_at: the incident ends before it starts.")


def test_a_past_ticket_cannot_name_an_unknown_customer(tmp_path):
    problem = only_problem(tmp_path, tickets="id,customer_id,body,opened_at\nt1,9,Hello,1 day ago")
    assert problem.startswith("tickets.csv, line 2, column customer_id: '9' is not in customers.csv.")
