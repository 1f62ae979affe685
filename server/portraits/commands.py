"""The commands that give a miniature or a character its portrait."""

from engine.table.records import InputError, Name
from server.app import App
from server.collection.miniatures import NOT_FOUND
from server.command import Command, Id, SetupCommand
from server.portraits.lookup import characters_in
from server.portraits.photos import FRAMING_SIDE, portrait_of
from server.storage.portraits import campaign_owner


class SetMiniaturePortrait(SetupCommand):
    miniature: Name
    ticket: Name | None
    """The uploaded photo, or None to remove the portrait."""

    def run(self, app: App) -> None:
        jpeg = _uploaded_portrait(app, self.ticket)
        if all(each.id != self.miniature for each in app.collection.kit.named_figures):
            raise InputError(NOT_FOUND)
        with app.session.changing():
            app.store.portraits.keep(app.settings.owner, self.miniature, jpeg)


class SetCharacterPortrait(Command):
    """It is no step of the campaign, so it needs no revision and cannot be undone."""

    campaign: Id
    subject: Name
    ticket: Name | None

    def run(self, app: App) -> None:
        jpeg = _uploaded_portrait(app, self.ticket)
        with app.campaigns.opened(self.campaign) as campaign:
            if self.subject not in characters_in(app.campaigns.panels_of(campaign)):
                raise InputError("that character is no longer in the campaign")
            with app.session.changing():
                app.store.portraits.keep(campaign_owner(campaign.id), self.subject, jpeg)


def _uploaded_portrait(app: App, ticket: str | None) -> bytes | None:
    return portrait_of(app.uploads.take(ticket, "photo").photo(FRAMING_SIDE)) if ticket else None
