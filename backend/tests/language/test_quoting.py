import random

from countersign.language.quoting import asking_words


def test_a_short_message_is_quoted_without_its_greeting_and_signature():
    assert asking_words("Maps\n\nHi team,\nWhere is the legend?\n\nThanks,\nOda") == "Maps / Where is the legend?"


def test_of_a_long_message_only_the_sentences_that_ask_are_quoted():
    story = " ".join(f"On day {day} we drew the coast." for day in range(20))
    assert asking_words(f"{story} Can the grid be hidden? It is ugly.") == "… Can the grid be hidden? …"


def test_any_text_gives_a_short_quote():
    chance = random.Random(7)
    for _ in range(300):
        text = "".join(
            chance.choices(["", " ", "\n", "?", "地図", "please ", ". ", "…", "<b>"], k=chance.randrange(400))
        )
        assert len(asking_words(text)) <= 282
