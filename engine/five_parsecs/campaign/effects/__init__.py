"""All that an entry of a table can do, by the names that the TOML files use."""

from engine.five_parsecs.campaign.effects import contacts, crewmates, fortunes, possessions
from engine.five_parsecs.campaign.ledger import Ledger
from engine.five_parsecs.campaign.occasion import Occasion
from engine.five_parsecs.campaign.records import Character

EFFECTS = possessions.EFFECTS | contacts.EFFECTS | fortunes.EFFECTS | crewmates.EFFECTS


def occasion(books: Ledger, who: Character | None = None) -> Occasion:
    return Occasion(books, EFFECTS, who or books.captain)
