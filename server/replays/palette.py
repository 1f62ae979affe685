"""The colours of the pages' dark theme, for films and reports."""

from engine.play.drawings import ColourName
from server.pictures.colours import Colour

PALETTE: dict[ColourName, Colour] = {
    "text": (243, 239, 230),
    "quiet": (170, 180, 186),
    "ground": (14, 18, 21),
    "card": (30, 37, 42),
    "black": (0, 0, 0),
    "player": (92, 184, 255),
    "enemy": (255, 122, 107),
    "open": (95, 214, 139),
    "cover": (255, 201, 77),
    "no-shot": (180, 188, 200),
    "order": (233, 168, 255),
    "green": (95, 214, 139),
    "amber": (255, 201, 77),
    "red": (255, 74, 56),
    "unseen": (5, 7, 11),
    "warning": (255, 171, 112),
    "mat": (27, 35, 38),
    "stone": (170, 179, 184),
    "earth": (179, 155, 120),
    "wood": (134, 181, 116),
    "water": (116, 176, 189),
    "door": (217, 179, 140),
    "window": (143, 223, 230),
    "smoke": (223, 230, 238),
    "chemical": (182, 232, 58),
}
