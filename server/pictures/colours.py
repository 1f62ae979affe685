"""The pictures' colours. They are middle tones, which sit well on a light page and on a dark one."""

Colour = tuple[int, int, int]
"""Red, green and blue, each from 0 to 255."""

SKY = 104, 134, 170
HAZE = 186, 200, 210
GROUND = 112, 116, 92
GRID = 138, 142, 118
TERRAIN: dict[str, Colour] = {
    "linear": (196, 188, 174),
    "individual": (170, 140, 108),
    "block": (150, 166, 184),
    "interior": (206, 180, 156),
    "area": (70, 108, 66),
    "field": (96, 136, 156),
}
HILL = 134, 156, 98
FLOOR = 150, 136, 122
LADDER = 96, 70, 50
LEAVES = (74, 140, 84), (96, 158, 88), (60, 122, 86)
TRUNK = 104, 78, 58
WOOD = 96, 170, 104
SMOKE = 240, 243, 248
SIDES: dict[str, Colour] = {"player": (84, 156, 226), "enemy": (226, 108, 96)}
BASE = 58, 60, 62
LIT = 255, 214, 84
SHADE = 22, 26, 48
INK = 20, 23, 30
PAPER = 244, 246, 250
