"""Reads the JSON files that people supply, and says in plain words what is wrong with them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError

from engine.play.profiles import PROFILE_FOR, PROFILES, as_played, as_written, can_play, listed_profiles
from engine.play.ruleset import RuleSet
from engine.play.vehicle_bodies import with_hulls
from engine.play.wording import listed
from engine.rulesets import RULE_SETS, rule_set
from engine.table.pieces import Miniature, Table
from engine.table.records import InputError, Record, misspellings, suggestion
from server.formats.atomic import atomic_write
from server.formats.decoding import decode
from server.formats.errors import explain

if TYPE_CHECKING:
    # The kit loads OpenCV, which `measure` and `next` start without.
    from vision.kit import Kit

Model = TypeVar("Model", bound=BaseModel)
File = TypeVar("File", "Kit", Table)
Explain = Callable[[ValidationError, Any], str]
Warn = Callable[[str], None]

MAX_FILE_BYTES = 5_000_000
# Fields of the file formats that one command or rule set writes or reads, and the others pass over.
SCAN_FIELDS = frozenset(
    {"at", "heading", "elevation", "uncertainty", "seen", "lifted", "accuracy", "tagged", "scan_ms", "options", "blank"}
)
COLLECTION_FIELDS = frozenset({PROFILES, PROFILE_FOR, "issued_offset_mm", "colour"})
GAMES_FIELDS = frozenset(field for rules in RULE_SETS.values() for field in rules.fields)


@contextmanager
def about(subject: object) -> Iterator[None]:
    """Put the name of a file, or of a part of one, before any InputError raised inside."""
    try:
        yield
    except InputError as problem:
        raise InputError(f"{subject}: {problem}") from None


def read_table(path: Path, rules: RuleSet, warn: Warn) -> Table:
    """Read a table file, with each figure as this game plays it."""
    table = read(path, Table)
    check_table(path, table, rules, warn)
    figures = with_hulls(table.figures, table.units, [rules])
    return table.model_copy(update={"figures": tuple(as_played(figure, rules) for figure in figures)})


def with_vehicles_sized(file: File, rules: RuleSet | None) -> File:
    """Give a hull to each vehicle that a kit or table has no base for, in any game but first in this one."""
    games = sorted(RULE_SETS.values(), key=lambda each: each is not rules)
    return file.model_copy(update={"figures": with_hulls(file.figures, file.units, games)})


def check_table(path: Path, table: Table, rules: RuleSet, warn: Warn) -> None:
    try:
        rules.options.model_validate(table.options)
    except ValidationError as failure:
        raise InputError(f"{path}: options, {explain(failure, table.options)}") from None
    for name in table.options.keys() - rules.options.model_fields.keys():
        warn(f"{path}: the option {name[:80]!r} is ignored; {suggestion(name[:80], rules.options.model_fields)}")
    with about(path):
        for figure in table.figures:
            _check_profiles(figure)
            if PROFILE_FOR not in figure.extras and rules.name not in listed_profiles(figure):
                check_figure(figure, rules, hints=True)
    warn_of_misspellings(path, table, warn)
    unmarked = [figure for figure in table.figures if not {PROFILES, PROFILE_FOR} & figure.extras.keys()]
    for other in _readers_of(unmarked, rules)[:1]:
        if unread := sorted(_fields_of(unmarked) - {*rules.fields}):
            warn(f"{path}: {rules.title} ignores {listed(unread[:5])}; did you mean --rules {other.name}?")


def check_kit(path: Path | str, kit: Record, figures: Iterable[Miniature], rules: RuleSet, warn: Warn) -> None:
    """Refuse a kit with a faulty profile. One that was written for another game is no fault."""
    others = []
    with about(path):
        for figure in figures:
            _check_profiles(figure)
            if PROFILE_FOR in figure.extras or can_play(figure, rules):
                continue
            if not _is_for_another_game(figure, rules):
                check_figure(figure, rules, hints=True)
            others.append(figure.label)
    if others:
        who = listed(others if len(others) <= 5 else [*others[:4], f"{len(others) - 4} more"])
        warn(f"{path}: {rules.title} uses its basic profile for {who}, as the file's is for another game")
    warn_of_misspellings(path, kit, warn)


def _check_profiles(figure: Miniature) -> None:
    """Check each profile that names its game."""
    profiles, own_game = figure.extras.get(PROFILES), figure.extras.get(PROFILE_FOR)
    games = [*listed_profiles(figure), *([] if own_game is None else [str(own_game)])]
    with about(f"figure {figure.id!r}"):
        if isinstance(profiles, dict) and not all(isinstance(each, dict) for each in profiles.values()):
            raise InputError(f"{PROFILES}: each game needs an object in {{ }}")
        named = [rule_set(game[:80]) for game in games]
    for rules in named:
        with about(rules.title):
            if written := as_written(figure, rules):
                check_figure(written, rules)


def _is_for_another_game(figure: Miniature, rules: RuleSet) -> bool:
    """Say whether another game reads, and accepts, every field that this one refuses."""
    refused: set[int | str] = set()
    try:
        rules.check(figure)
    except ValidationError as failure:
        refused = {step for error in failure.errors() for step in error["loc"][:1] if step in figure.extras}
    return any(can_play(figure, each) and refused <= {*each.fields} for each in RULE_SETS.values())


def warn_of_misspellings(path: Path | str, record: Record, warn: Warn) -> None:
    for warning in misspellings(record, SCAN_FIELDS | GAMES_FIELDS | COLLECTION_FIELDS):
        warn(f"{path}: {warning}")


def check_figure(figure: Miniature, rules: RuleSet, *, hints: bool = False) -> None:
    try:
        rules.check(figure)
    except ValidationError as failure:
        other_games = (each for each in _readers_of([figure], rules) if can_play(figure, each))
        games = "".join(f" (it suits --rules {each.name})" for each in other_games)
        raise InputError(f"figure {figure.id!r}, {explain(failure, figure.extras)}{games if hints else ''}") from None


def _fields_of(figures: Iterable[Miniature]) -> set[str]:
    return {field for figure in figures for field in figure.extras} & GAMES_FIELDS


def _readers_of(figures: Iterable[Miniature], but: RuleSet) -> list[RuleSet]:
    """List the other games that read every game field of these figures."""
    fields = _fields_of(figures)
    return [each for each in RULE_SETS.values() if each.name != but.name and fields <= {*each.fields}]


def read(path: Path, model: type[Model]) -> Model:
    with about(path):
        return parse(decode(contents_of(path)), model)


def write(path: Path, contents: bytes) -> None:
    with writing(path) as temporary:
        temporary.write_bytes(contents)


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """Yield a temporary file that then replaces `path`. A failure raises InputError."""
    try:
        with atomic_write(path) as temporary:
            # A path that cannot be written is refused before any long work.
            temporary.touch()
            yield temporary
    except OSError as error:
        raise InputError(f"{path}: it cannot be written: {error.strerror}") from None


def parse(data: object, model: type[Model], explained: Explain = explain) -> Model:
    if not isinstance(data, dict):
        raise InputError("it should hold one JSON object, in { }")
    try:
        return model.model_validate(data)
    except ValidationError as failure:
        raise InputError(explained(failure, data)) from None


def contents_of(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            is_too_large = path.stat().st_size > limit
            contents = b"" if is_too_large else file.read(limit + 1)
    except FileNotFoundError:
        raise InputError("there is no such file") from None
    except OSError as error:
        raise InputError(f"it cannot be read: {error.strerror}") from None
    if is_too_large or len(contents) > limit:
        raise InputError(f"it is larger than the limit of {limit // 1_000_000} MB")
    return contents
