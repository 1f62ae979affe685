"""The pictures' colours. Most are middle tones, which sit well on a light page and on a dark one."""

Colour = tuple[int, int, int]
"""Red, green and blue, each from 0 to 255."""

SKY, HAZE = (98, 134, 178), (192, 205, 214)
GROUND, GRID, SHADOW = (116, 122, 94), (176, 180, 150), (88, 94, 72)
STONE, TIMBER, STEEL, BRICK = (204, 197, 184), (176, 144, 108), (150, 168, 188), (216, 182, 154)
FLOOR, GROUND_FLOOR = (188, 180, 170), (104, 96, 90)
HILL, WATER, UNDERGROWTH = (138, 162, 100), (96, 136, 156), (70, 104, 66)
LEAVES = (70, 138, 82), (98, 160, 88), (54, 116, 84)
BARK, WOOD, SMOKE = (100, 74, 54), (84, 160, 96), (244, 246, 250)
SIDES: dict[str, Colour] = {"player": (88, 160, 230), "enemy": (230, 112, 100)}
BASE = 54, 56, 60
LIT, SHADE = (255, 214, 84), (22, 26, 48)
"""The parts of a target that are seen, and those that are hidden."""
INK, PAPER = (20, 23, 30), (244, 246, 250)
