"""Take a ticket of the demo company through to executed. Usage: smoke_test.py URL < TOKEN"""

import json
import sys
import urllib.request

url, token = sys.argv[1], sys.stdin.read().strip()


def call(path, **body):
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    request = urllib.request.Request(f"{url}/api/v1/{path}", json.dumps(body).encode() if body else None, headers)
    with urllib.request.urlopen(request, timeout=60) as response:
        return json.load(response)


def expect(ticket_id, status):
    ticket = call(f"tickets/{ticket_id}?wait=30")
    if ticket["status"] != status:
        sys.exit(f"The ticket is {ticket['status']}, not {status}.")
    print(f"The ticket is {status}.")
    return ticket


found = [each["id"] for each in call("tickets")["items"] if each["subject"] == "Charged twice this month"]
if call("status")["company"] != "Fernway Forms" or not found:
    sys.exit("This approves a refund, so it runs only on a new demo company.")
proposal = expect(found[0], "awaiting_approval")["proposal"]
call(f"tickets/{found[0]}/decision", proposal_id=proposal["id"], decision="approve")
expect(found[0], "executed")
