"""The routes behind the campaign's pages."""

from dataclasses import replace
from io import BytesIO

from flask import Blueprint, Response, request, send_file

from engine.campaign.books import OFF_THE_TABLE
from engine.campaign.rules import FOUNDING
from engine.campaigns import campaign_rules
from engine.play.forms import Desk
from engine.play.state import State
from server.campaigns import views
from server.campaigns.campaign_file import export_campaign
from server.campaigns.office import Office
from server.campaigns.requests import REQUESTS
from server.explaining import explain_briefly
from server.filing import Draft, paperwork_in, revised
from server.printouts import pdf_of
from server.replays.exports import safe_stem
from server.replays.filtering import FilteredRecordings
from server.views import Json
from server.web.api import posted
from server.web.gate import visitor

CAMPAIGN = "/<int(max=4000000000):number>"


def campaign_api(office: Office) -> Blueprint:
    routes = Blueprint("campaigns", __name__, url_prefix="/api/campaigns")
    session = office.workshop.session

    def filtered(desk: Desk, rules: str) -> Desk:
        """A campaign's forms list the armies of its game's library, which may be a Game Master's."""
        audience = visitor().audience(session)
        return replace(desk, library=audience.library(desk.library)) if audience.rules.name == rules else desk

    @routes.get("/all")
    def listing() -> Json:
        return views.listing(office)

    @routes.get("/founding/<game>")
    def founding(game: str) -> Json:
        rules = campaign_rules(game)
        desk = office.desk(rules.battles.name, State(OFF_THE_TABLE))
        return rules.forms[FOUNDING].form(filtered(desk, rules.battles.name)).model_dump()

    @routes.post("/requests/<name>")
    def run(name: str) -> Json:
        return posted(name, REQUESTS, explain_briefly).run(office) or {}

    @routes.get(CAMPAIGN)
    def overview(number: int) -> Json:
        with office.opened(number) as campaign:
            return views.overview(office, campaign)

    @routes.get(f"{CAMPAIGN}/journal")
    def journal(number: int) -> Json:
        with office.opened(number) as campaign:
            return views.journal_of(office, campaign)

    @routes.get(f"{CAMPAIGN}/forms/<name>")
    def form(number: int, name: str) -> Json:
        with office.opened(number) as campaign:
            desk = filtered(office.desk_of(campaign, request.args.get("subject") or None), campaign.saved.rules)
            return paperwork_in(campaign.rules.forms, name).form(desk).model_dump()

    @routes.post(f"{CAMPAIGN}/forms/<name>/revise")
    def revise(number: int, name: str) -> Json:
        draft = posted("revise", {"revise": Draft})
        with office.opened(number) as campaign:
            desk = filtered(office.desk_of(campaign, draft.subject), campaign.saved.rules)
            return revised(paperwork_in(campaign.rules.forms, name), desk, draft.values).model_dump()

    @routes.get(f"{CAMPAIGN}/sheets.pdf")
    def sheets(number: int) -> Response:
        with office.opened(number) as campaign:
            printout = campaign.rules.printout(office.desk_of(campaign))
        pdf = pdf_of(printout, office.workshop.rig.preferences.paper)
        return send_file(BytesIO(pdf), download_name=f"{safe_stem(printout.title)}.pdf")

    @routes.get(f"{CAMPAIGN}/campaign.json")
    def export(number: int) -> Response:
        battles = FilteredRecordings(office.store, session.seats, visitor().seat_key)
        with office.opened(number) as campaign:
            contents, heading = export_campaign(campaign, battles), campaign.rules.heading(campaign.game.state)
        name = safe_stem(f"{heading.name} turn {heading.turn}")
        return send_file(BytesIO(contents), as_attachment=True, download_name=f"{name}.json")

    return routes
