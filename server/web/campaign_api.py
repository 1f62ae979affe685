"""The routes behind the campaign's pages."""

from dataclasses import replace

from flask import Blueprint, Response, request

from engine.campaign.rules import FOUNDING
from engine.campaign.state import PLACEHOLDER_TABLE
from engine.campaigns import campaign_rules
from engine.play.forms import FormContext
from engine.play.state import State
from server.app import App
from server.campaigns import views
from server.campaigns.campaign_file import export_campaign
from server.campaigns.service import Campaign
from server.formats.forms import FormValues, form_handler, revised
from server.formats.printouts import pdf_of
from server.replays.exports import safe_stem
from server.web.access import visitor
from server.web.messages import file_response, json_response, posted

CAMPAIGN = "/<int(max=4000000000):number>"


def campaign_api(app: App) -> Blueprint:
    routes = Blueprint("campaigns", __name__, url_prefix="/api/campaigns")
    campaigns = app.campaigns

    def filtered(context: FormContext, rules: str) -> FormContext:
        """Leave out the saved armies for a player, as they may be a Game Master's."""
        audience = visitor().audience(app.publisher.latest)
        return replace(context, library=audience.library(context.library)) if audience.rules.name == rules else context

    def portraits_in(campaign: Campaign) -> dict[str, bytes]:
        return app.portraits.jpegs_of_characters(campaign.id, campaigns.panels_of(campaign))

    @routes.get("/all")
    def listing() -> Response:
        return json_response(views.listing(campaigns))

    @routes.get("/founding/<game>")
    def founding(game: str) -> Response:
        rules = campaign_rules(game)
        context = campaigns.context(rules.battles.name, State(PLACEHOLDER_TABLE))
        return json_response(rules.forms[FOUNDING].form(filtered(context, rules.battles.name)))

    @routes.get(CAMPAIGN)
    def overview(number: int) -> Response:
        with campaigns.opened(number) as campaign:
            return json_response(views.overview(app, campaign))

    @routes.get(f"{CAMPAIGN}/journal")
    def journal(number: int) -> Response:
        with campaigns.opened(number) as campaign:
            return json_response(views.journal_of(campaigns, campaign))

    @routes.get(f"{CAMPAIGN}/forms/<name>")
    def form(number: int, name: str) -> Response:
        with campaigns.opened(number) as campaign:
            context = filtered(
                campaigns.form_context_of(campaign, request.args.get("subject") or None), campaign.saved.rules
            )
            return json_response(form_handler(campaign.rules.forms, name).form(context))

    @routes.post(f"{CAMPAIGN}/forms/<name>/revise")
    def revise(number: int, name: str) -> Response:
        draft = posted(FormValues)
        with campaigns.opened(number) as campaign:
            context = filtered(campaigns.form_context_of(campaign, draft.subject), campaign.saved.rules)
            return json_response(revised(form_handler(campaign.rules.forms, name), context, draft.values))

    @routes.get(f"{CAMPAIGN}/sheets.pdf")
    def sheets(number: int) -> Response:
        with campaigns.opened(number) as campaign:
            printout = campaign.rules.printout(campaigns.form_context_of(campaign))
            portraits = portraits_in(campaign)
        pdf = pdf_of(printout, app.camera.rig.preferences.paper, portraits)
        return file_response(pdf, f"{safe_stem(printout.title)}.pdf")

    @routes.get(f"{CAMPAIGN}/campaign.json")
    def export(number: int) -> Response:
        battles = app.library.recordings(visitor().seat_key)
        with campaigns.opened(number) as campaign:
            contents = export_campaign(campaign, battles, portraits_in(campaign))
            heading = campaign.rules.heading(campaign.game.state)
        name = safe_stem(f"{heading.name} turn {heading.turn}")
        return file_response(contents, f"{name}.json")

    return routes
