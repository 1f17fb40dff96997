import itertools
import random

import pytest

from countersign.channels.chatwoot.changes import Sweep, advance
from countersign.channels.chatwoot.shapes import ConversationList
from standins.chatwoot import Chatwoot
from standins.chatwoot.store import INCOMING


def ticking():
    """Three seconds pass whenever it is asked the time."""
    return Chatwoot(now=itertools.count(1_800_000_000, 3).__next__)


def write(chatwoot, conversation=None):
    conversation = conversation or chatwoot.add_conversation(chatwoot.contact(None))
    chatwoot.add_message(conversation, INCOMING, "Hello", conversation.contact)


def swept(chatwoot, sweep, between_pages=lambda: None):
    """The last message that was seen of each conversation, the pages that were read, and the next sweep."""
    seen = {}
    for pages in itertools.count(1):
        answer = chatwoot.list_conversations({"status": "all", "page": str(sweep.page)}).json
        changed, sweep = advance(sweep, ConversationList.model_validate(answer).data, chatwoot.now())
        seen |= {each.id: each.messages[0].id for each in changed}
        if sweep.began_at is None:
            return seen, pages, sweep
        between_pages()


@pytest.mark.parametrize("seed", range(25))
def test_no_message_is_missed_while_conversations_arrive_jump_and_are_deleted(seed):
    chatwoot, dice = ticking(), random.Random(seed)
    start = Sweep(since=chatwoot.now())
    for _ in range(dice.randint(90, 160)):
        write(chatwoot)

    def shift():
        for _ in range(dice.choice([0, 0, 1, 3])):
            write(chatwoot, dice.choice([None, *list(chatwoot.conversations.values())[:3]]))
        for id in dice.sample(
            list(chatwoot.conversations), min(dice.choice([0, 0, 1, 30]), len(chatwoot.conversations))
        ):
            del chatwoot.conversations[id]

    first, _, sweep = swept(chatwoot, start, shift)
    second, _, _ = swept(chatwoot, sweep)

    last = {id: each.messages[-1]["id"] for id, each in chatwoot.conversations.items()}
    assert last.items() <= (first | second).items()


def test_a_sweep_stops_at_what_is_old():
    chatwoot = ticking()
    for _ in range(100):
        write(chatwoot)
    start = Sweep(since=chatwoot.now())
    write(chatwoot, chatwoot.conversations[4])

    seen, pages, _ = swept(chatwoot, start)

    assert (list(seen), pages) == ([4], 1)
