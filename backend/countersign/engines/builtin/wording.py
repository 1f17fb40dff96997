"""The built-in engine's replies: the catalogue's sentences around facts from the ledger."""

from collections.abc import Sequence
from dataclasses import dataclass

from countersign.domain.actions import Option
from countersign.domain.facts import Facts
from countersign.domain.ledger import Entry
from countersign.domain.options import statements
from countersign.engines.builtin.answers import Quotation
from countersign.engines.interface import Brief
from countersign.language.catalogue import Catalogue, catalogue_for
from countersign.language.replies import paragraphs


@dataclass(frozen=True)
class Wording:
    words: Catalogue

    def letter(self, *texts: str) -> str:
        return paragraphs(self.words.say("answer.thanks"), *texts)

    def answer(self, *texts: str) -> str:
        return self.letter(*texts, self.words.say("answer.write_again"))

    def quote(self, quotation: Quotation | None) -> str:
        """Each article under its own title, with its link."""
        texts = []
        for article in quotation.articles if quotation else ():
            texts.append(self.words.say("answer.article", title=article.title, text=article.text))
            if article.url:
                texts.append(self.words.say("draft.article_link", url=article.url))
        return paragraphs(*texts)

    def _charge(self, charge: Entry) -> str:
        key = "charge.described" if charge.description else "charge.plain"
        return self.words.say(key, amount=charge.amount, date=charge.occurred_at, description=charge.description)

    def about_refunding(self, charge: Entry, facts: Facts) -> str:
        key = "charge.is_duplicate" if charge.id in facts.duplicates else "charge.is_meant"
        return self.words.say(key, charge=self._charge(charge))

    def state_of_charges(self, charges: Sequence[Entry]) -> str:
        return "\n".join(self.words.say(f"charge.{each.status}", charge=self._charge(each)) for each in charges)

    def state_of_refunds(self, refunds: Sequence[Entry]) -> str:
        return "\n".join(
            self.words.say(f"refund.{refund.status}", amount=refund.amount, date=refund.occurred_at)
            for refund in refunds
            if refund.counts
        )

    def state_of_account(self, facts: Facts) -> str:
        standing = facts.account.customer.standing
        pays = standing.status == "active" and facts.knows_the_price and facts.monthly_amount.minor > 0
        key = "account.state_with_price" if pays else "account.state"
        status = self.words.say(f"account.{standing.status}")
        state = self.words.say(key, status=status, plan=standing.plan, price=facts.monthly_amount)
        ends = [statements.state_of(each) for each in standing.running if each.cancel_at]
        return " ".join((state, *(self.words.say(each.key, **each.values) for each in ends)))

    def why_no_refund(self, found: Option, charge: Entry, facts: Facts) -> str | None:
        """None where the refusal is not plain enough to send without a person."""
        say = self.words.say
        match found.obstacle:
            case "not_completed":
                return f"{self.state_of_charges([charge])} {say('refusal.not_completed')}"
            case "nothing_left":
                refunds = self.state_of_refunds(facts.account.refunds_of(charge))
                return f"{say('refusal.nothing_left', charge=self._charge(charge))}\n{refunds}"
            case "outside_window":
                return say("refusal.outside_window", days=facts.window_days(charge), charge=self._charge(charge))
            case _:
                return None

    def why_not(self, found: Option, facts: Facts) -> str | None:
        """The same, for credits and changes to the account."""
        say, steps = self.words.say, [step.from_hours for step in facts.policy.credits.outage if step.percent]
        match found.obstacle, found.action.kind:
            case "already_credited" | "pays_nothing", _:
                return f"{say('answer.sorry_for_outage')} {say(f'refusal.{found.obstacle}')}"
            case "outage_too_short", _ if steps:
                return f"{say('answer.sorry_for_outage')} {say('refusal.outage_too_short', hours=min(steps))}"
            case "wrong_status", "tier_change":
                return f"{self.state_of_account(facts)} {say('refusal.not_active')}"
            case "wrong_status", "suspend":
                return self.state_of_account(facts)
            case _:
                return None


def wording_for(brief: Brief) -> Wording:
    return Wording(catalogue_for(brief.language))
