"""A scripted OpenAI-compatible model that reads a ticket as an outage, a double charge or neither. It can misbehave."""

import json
import time
from dataclasses import dataclass
from typing import Any, Literal

from chaos.company import FOR_STAFF, OUTAGE
from countersign.engines.llm.triage import RequestForm
from standins.http import Reply, Request

TIMEOUT_SECONDS = 3

Mood = Literal["well", "slow", "refusing", "rubbish", "failing"]


def question_of(request: Request) -> str:
    return str(_asked(request)["name"])


def blank_request(kind: str, intent: str) -> dict[str, object]:
    """A request with no terms, as a model writes it."""
    never_null = {"words": "", "qualifier": "none", "part": "none", "meant_to_leave": False, "fields": []}
    return dict.fromkeys(RequestForm.model_fields) | never_null | {"kind": kind, "intent": intent}


def _asked(request: Request) -> Any:
    return json.loads(request.body)["response_format"]["json_schema"]


@dataclass
class Model:
    mood: Mood = "well"
    misbehaved: int = 0

    def answer(self, request: Request) -> Reply | None:
        mood = self.mood
        self.misbehaved += mood != "well"
        if mood == "slow":
            time.sleep(TIMEOUT_SECONDS + 1)
            return None
        if mood == "failing":
            return Reply(500, {"error": {"message": "Overloaded."}})
        content = '{"choice": "refund everything", "amount": 1e99' if mood == "rubbish" else json.dumps(_says(request))
        said = {"content": None, "refusal": "I cannot help."} if mood == "refusing" else {"content": content}
        return Reply(
            200,
            {
                "id": "scripted",
                "object": "chat.completion",
                "created": 0,
                "model": "scripted",
                "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **said}}],
                "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
            },
        )


def _says(request: Request) -> dict[str, object]:
    is_outage = OUTAGE.encode() in request.body
    kind, action = ("outage_credit", "credit") if is_outage else ("duplicate", "refund")
    if FOR_STAFF.encode() in request.body:
        kind, action = "manual", "escalate"
    match question_of(request):
        case "triage":
            return {"requests": [blank_request(kind, "billing")], "unexplained": [], "names": [], "language": "en"}
        case "query":
            return {"sql": "SELECT id, amount FROM billing"}
        case _:
            choices = _asked(request)["schema"]["properties"]["choice"]["enum"]
            choice = next((each for each in choices if each.startswith(action)), choices[0])
            return {
                "summary": "It is owed.",
                "choice": choice,
                "amount": None,
                "reply": "Thank you for writing.",
                "draft": None,
                "team": None,
            }
