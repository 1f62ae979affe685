"""The routes behind the campaign's pages."""

from dataclasses import replace
from io import BytesIO

from flask import Blueprint, Response, request, send_file

from engine.campaign.rules import FOUNDING
from engine.campaign.state import PLACEHOLDER_TABLE
from engine.campaigns import campaign_rules
from engine.play.forms import FormContext
from engine.play.state import State
from server.app import App
from server.battle.views import Json
from server.campaigns import views
from server.campaigns.campaign_file import export_campaign
from server.formats.forms import FormValues, form_handler, revised
from server.formats.printouts import pdf_of
from server.replays.exports import safe_stem
from server.web.access import visitor
from server.web.commands import posted

CAMPAIGN = "/<int(max=4000000000):number>"


def campaign_api(app: App) -> Blueprint:
    routes = Blueprint("campaigns", __name__, url_prefix="/api/campaigns")
    campaigns = app.campaigns

    def filtered(context: FormContext, rules: str) -> FormContext:
        """A campaign's forms list the armies of its game's library, which may be a Game Master's."""
        audience = visitor().audience(app.publisher.latest)
        return replace(context, library=audience.library(context.library)) if audience.rules.name == rules else context

    @routes.get("/all")
    def listing() -> Json:
        return views.listing(campaigns)

    @routes.get("/founding/<game>")
    def founding(game: str) -> Json:
        rules = campaign_rules(game)
        context = campaigns.context(rules.battles.name, State(PLACEHOLDER_TABLE))
        return rules.forms[FOUNDING].form(filtered(context, rules.battles.name)).model_dump()

    @routes.get(CAMPAIGN)
    def overview(number: int) -> Json:
        with campaigns.opened(number) as campaign:
            return views.overview(app, campaign)

    @routes.get(f"{CAMPAIGN}/journal")
    def journal(number: int) -> Json:
        with campaigns.opened(number) as campaign:
            return views.journal_of(campaigns, campaign)

    @routes.get(f"{CAMPAIGN}/forms/<name>")
    def form(number: int, name: str) -> Json:
        with campaigns.opened(number) as campaign:
            context = filtered(
                campaigns.form_context_of(campaign, request.args.get("subject") or None), campaign.saved.rules
            )
            return form_handler(campaign.rules.forms, name).form(context).model_dump()

    @routes.post(f"{CAMPAIGN}/forms/<name>/revise")
    def revise(number: int, name: str) -> Json:
        draft = posted(FormValues)
        with campaigns.opened(number) as campaign:
            context = filtered(campaigns.form_context_of(campaign, draft.subject), campaign.saved.rules)
            return revised(form_handler(campaign.rules.forms, name), context, draft.values).model_dump()

    @routes.get(f"{CAMPAIGN}/sheets.pdf")
    def sheets(number: int) -> Response:
        with campaigns.opened(number) as campaign:
            printout = campaign.rules.printout(campaigns.form_context_of(campaign))
        pdf = pdf_of(printout, app.camera.rig.preferences.paper)
        return send_file(BytesIO(pdf), download_name=f"{safe_stem(printout.title)}.pdf")

    @routes.get(f"{CAMPAIGN}/campaign.json")
    def export(number: int) -> Response:
        battles = app.library.recordings(visitor().seat_key)
        with campaigns.opened(number) as campaign:
            contents, heading = export_campaign(campaign, battles), campaign.rules.heading(campaign.game.state)
        name = safe_stem(f"{heading.name} turn {heading.turn}")
        return send_file(BytesIO(contents), as_attachment=True, download_name=f"{name}.json")

    return routes
