"""Reads and writes campaign files, which hold a log, the portraits, and the battles' replays without photos."""

import json
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import replace
from io import BytesIO
from typing import Annotated, Any

from pydantic import Base64Bytes, Field

from engine.campaign.journal import journal
from engine.campaign.state import PLACEHOLDER_TABLE
from engine.campaigns import campaign_rules
from engine.play.facts import Set
from engine.play.forms import FormContext
from engine.play.game import Game
from engine.play.log import Entry
from engine.play.state import State
from engine.table.records import InputError, Name, Record
from server.campaigns.service import Campaign
from server.formats import files
from server.formats.decoding import check_format, decode
from server.library.transfers import add_to_library
from server.portraits.photos import SIDE, portrait_of
from server.replays.filtering import FilteredRecordings
from server.replays.recording import Recording
from server.replays.replay_file import LARGEST_FILE, count_values, first_exceeded, parse_replay, write_replay
from server.storage.campaigns import FORMAT
from server.storage.portraits import campaign_owner
from server.storage.rule_checks import REJECTED
from server.storage.store import Store
from vision import decoding

MAX_VALUES, MAX_ENTRIES, MAX_RECORDS, MAX_BATTLES = 8_000_000, 30_000, 10_000, 1_000
MAX_PORTRAITS = 1_000


class CampaignFile(Record):
    rules: Name
    seed: Annotated[int, Field(gt=-(2**63), lt=2**63)]
    log: Annotated[tuple[Entry, ...], Field(min_length=1, max_length=MAX_ENTRIES)]
    battles: Annotated[dict[int, dict[str, Any]], Field(max_length=MAX_BATTLES)] = {}
    """The replays, by the number of the entry that set each one up, counted from 0."""
    portraits: Annotated[dict[Name, Base64Bytes], Field(max_length=MAX_PORTRAITS)] = {}
    """A JPEG for each character that has one, by its id."""


def export_campaign(campaign: Campaign, battles: FilteredRecordings, portraits: Mapping[str, bytes]) -> bytes:
    """Return a campaign's file. One that would be too large to import again is refused."""
    recordings = {moment: battles.as_data(battle) for moment, battle in campaign.battles.items()}
    contents = campaign_file(campaign.saved.rules, campaign.saved.seed, campaign.game.log, recordings, portraits)
    if limit := first_exceeded(
        (len(campaign.game.log), MAX_ENTRIES, "entries"),
        (len(recordings), MAX_BATTLES, "battles"),
        (len(portraits), MAX_PORTRAITS, "portraits"),
        (count_values(contents), MAX_VALUES, "values"),
        (len(contents), LARGEST_FILE, "bytes"),
    ):
        raise InputError(f"a campaign file holds up to {limit}, and this has more; download a backup in the library")
    return contents


def campaign_file(
    rules: str, seed: int, log: list[Entry], battles: Mapping[int, Recording], portraits: Mapping[str, bytes]
) -> bytes:
    """Encode a campaign, with one log entry on each line."""
    file = BytesIO()
    heading = json.dumps({"format": FORMAT, "rules": rules, "seed": seed})[:-1]
    entries = ",\n".join(entry.model_dump_json(by_alias=True) for entry in log)
    file.write(f'{heading},\n"log": [\n{entries}\n],\n"battles": {{'.encode())
    for number, (moment, recording) in enumerate(battles.items()):
        file.write(f'{"," if number else ""}\n"{moment}": '.encode())
        write_replay(replace(recording, photos=()), file)
    encoded = {subject: b64encode(jpeg).decode() for subject, jpeg in portraits.items()}
    file.write(f'}},\n"portraits": {json.dumps(encoded, indent=0)}}}\n'.encode())
    return file.getvalue()


def import_campaign(store: Store, contents: bytes) -> int:
    """Store a file as a new campaign and new battles, in one transaction, and return the campaign's number."""
    if count_values(contents) > MAX_VALUES:
        raise InputError(f"it holds more than the limit of {MAX_VALUES:,} values")
    check_format(data := decode(contents), FORMAT, "campaign")
    written = files.parse(data, CampaignFile)
    rules, game = campaign_rules(written.rules), _validated_game(written)
    recordings = {
        moment: _battle(moment, each) for moment, each in written.battles.items() if 0 <= moment < game.version
    }
    portraits = {
        subject: portrait_of(decoding.decode(BytesIO(jpeg), f"the portrait of {subject}", 2 * SIDE))
        for subject, jpeg in written.portraits.items()
    }

    def insert(_: object) -> int:
        campaign = store.campaigns.create(rules.battles.name, written.seed, game.log, rules.heading(game.state))
        for moment, recording in recordings.items():
            store.campaigns.link(campaign, moment, add_to_library(store, recording))
        for subject, jpeg in portraits.items():
            store.portraits.keep(campaign_owner(campaign), subject, jpeg)
        return campaign

    return store.database.change(insert)


def _validated_game(written: CampaignFile) -> Game:
    """Play the file's log, and refuse it if it holds values that the rules cannot use."""
    rules = campaign_rules(written.rules)
    facts = [fact for entry in written.log for fact in entry.facts]
    if len({key for fact in facts for key in getattr(fact, "values", ())}) > MAX_RECORDS:
        raise InputError(f"it holds more than the limit of {MAX_RECORDS:,} records")
    try:
        # Each value is checked by itself, since an undo can uncover a value that a later one replaced.
        for fact in (each for each in facts if isinstance(each, Set)):
            rules.heading(State(PLACEHOLDER_TABLE).after([fact]))
        game = Game(rules.next_step, PLACEHOLDER_TABLE, written.seed, written.log)
        rules.battles.options.model_validate(game.state.table.options)
        list(rules.panels(FormContext(game.state, {})))
        journal(game.log)
    except (*REJECTED, StopIteration):
        raise InputError("it holds values that these rules do not know") from None
    return game


def _battle(moment: int, replay: dict[str, Any]) -> Recording:
    with files.about(f"the battle of entry {moment}"):
        recording, faults = parse_replay(json.dumps(replay).encode())
        if faults:
            raise InputError(faults[0])
    return recording
