"""Sets up a battle, from a bare table to the first round."""

from engine.five_parsecs.ai.deployment import MIN_SEPARATION, crew_deployment_zone, deploy, too_close
from engine.five_parsecs.battlefield import Battlefield
from engine.five_parsecs.figures.profile import Sheet
from engine.five_parsecs.muster.characters import roll_crew
from engine.five_parsecs.muster.forces import Muster
from engine.five_parsecs.muster.new_figures import new_figure
from engine.five_parsecs.muster.oppositions import OPPOSITIONS
from engine.five_parsecs.options import Options
from engine.five_parsecs.progress import Progress
from engine.play.asks import Option, Place, Placement, Procedure, unless_edited
from engine.play.dice import one_die
from engine.play.facts import Add, Set
from engine.play.game import Now
from engine.play.marks import Area
from engine.play.wording import counted, inches, listed, that_hold
from engine.table.arranging import features_wanted
from engine.table.pieces import MAX_FIGURES, Figure, Side
from engine.table.records import InputError

START = "start"


def arrange_figures(now: Now) -> Procedure[bool]:
    """Let the player put a figure anywhere, and return True once they start the battle."""
    field, progress = Battlefield.of(now), Progress.of(now())
    is_ready = bool(field.side("player") and field.side("enemy"))
    options = [Option(key=START, label="Start the battle", rank="main")] if is_ready else []
    is_free = not progress.mission

    if progress.phase == "deploy":
        quick = Option(key="again", label="Another quick battle", form="quick-battle")
        prompt = f"You face {counted(len(field.side('enemy')), 'enemy', 'enemies')}: {progress.opposition}."
        hint = "Put them where they are shown, then your crew in the shaded area."
    else:
        quick = Option(key="quick", label="Quick battle", form="quick-battle", rank="plain" if is_ready else "main")
        prompt = "Set up the table."
        hint = "Play with the figures as they stand, or roll a quick battle." if is_ready and is_free else ""
    if is_free:
        options.append(quick)
    wanted = features_wanted(field.table.size)
    crowding = [f"{one.label} ({inches(gap)})" for one, gap in too_close(field) if progress.phase == "deploy"]
    is_bare = len(field.table.terrain) < wanted
    zone = f'The book starts a crew in the shaded area, {MIN_SEPARATION}" from the enemy. That is up to you.'
    advice = {
        zone: field.side("enemy"),
        "You win by holding the field, when the enemy flees or has nobody left.": is_ready,
        f"The book asks for at least {wanted} terrain pieces on a table of this size.": is_bare,
    }
    reply = yield from unless_edited(
        Place(
            key="set up",
            prompt=prompt,
            hint=hint,
            options=tuple(options),
            movers=tuple(combatant.id for combatant in field.combatants),
            warnings=(f'Less than {MIN_SEPARATION}" from the enemy: {listed(crowding)}.',) if crowding else (),
            reasons=that_hold(advice),
            backdrop=lambda: [Area.of(crew_deployment_zone(field), "deployment", "")] if field.side("enemy") else [],
        )
    )
    if isinstance(reply, Placement):
        yield reply.adjustment(field.table.figure(reply.figure))
    return reply == START


def muster(now: Now) -> Procedure[None]:
    wanted = Progress.of(now()).muster
    if wanted is None:
        raise InputError("the battle's log does not say which forces to set up")
    old_crew = [figure for figure in now().table.figures if figure.side == "player"]
    yield _keep_only(now, "player" if wanted.crew is None else "enemy" if wanted.keeps_the_enemy else None)
    if not wanted.keeps_the_enemy:
        yield from _deploy_the_enemy(now, wanted)
    if wanted.crew is not None:
        sheets = (yield from roll_crew(wanted.crew, wanted.odd_balls)) if isinstance(wanted.crew, int) else wanted.crew
        for number, sheet in enumerate(sheets):
            own = [each for each in old_crew if each.miniature == sheet.get("miniature")]
            yield _add_crew_figure(now, sheet, next(iter(own if "miniature" in sheet else old_crew[number:]), None))
    yield Progress.set(phase="setup" if wanted.keeps_the_enemy else "deploy", muster=None)


def _keep_only(now: Now, side: Side | None) -> Set:
    table = now().table
    kept = [figure.as_json() for figure in table.figures if figure.side == side]
    dropped = [objective.as_json() | {"carrier": None} for objective in table.objectives]
    return Set.model_validate({"table": True, "values": {"figures": kept, "objectives": dropped}})


def _deploy_the_enemy(now: Now, wanted: Muster) -> Procedure[None]:
    opposition = wanted.opposition or (yield from OPPOSITIONS.roll())
    count = wanted.enemies or (yield from opposition.roll_numbers(Options.of(now().table)))
    text = f"The enemy: {opposition.name}, {count} strong, {opposition.ai.capitalize()}, Morale {opposition.morale}."
    yield Progress.set(text, opposition=opposition.name, enemy_morale=opposition.morale, is_tough=opposition.tough)
    field = Battlefield.of(now)
    offset = ((yield from one_die("flank", "Where along its edge the enemy sets up")) - 1) / 5
    sheets = list(opposition.force(count, field.options))
    if len(field.combatants) + count > MAX_FIGURES:
        raise InputError(f"a table holds at most {MAX_FIGURES} figures")
    for sheet, at in zip(sheets, deploy(field, count, opposition.ai, offset), strict=True):
        yield Add(figure=new_figure(now(), sheet, "enemy", at))


def _add_crew_figure(now: Now, sheet: Sheet, predecessor: Figure | None) -> Add:
    """Make the fact that adds a crew figure. It takes over the miniature and place of its predecessor, if any."""
    if predecessor:
        sheet = sheet | predecessor.body | predecessor.model_dump(include={"miniature", "heading"})
    figure = new_figure(now(), sheet, "player", predecessor.at if predecessor else None)
    return Add(figure=figure, text=f"{figure.label} takes the field.")
