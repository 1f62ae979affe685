"""Ways to spoil good input, as Hypothesis strategies."""

import copy
from math import inf, nan

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

NUMBERS = [0, 1, -1, 2, 3, 0.5, 7, 20, 100, 144, 1e-9, 1e6, -1e6, 1e308, 2**31, 2**63, 10**30, nan, inf]
WORDS = ["", " ", "0", "x", "x" * 81, "<b>&\"'", "../x", "%s{0}", "\0", "\n", "\ud800", "Ёж 火 🎲", "=1+1", "²", "nan"]
SHAPES = [None, True, False, [], {}, [[]], [None], [0, 0], [1, 1, 1], [1e308, 1e308], [[0, 0]] * 3, ["x"], {"x": 1}]
odd = st.sampled_from([*NUMBERS, *WORDS, *SHAPES])

fuzzing = settings(phases=[Phase.generate], suppress_health_check=list(HealthCheck), report_multiple_bugs=False)


def places_in(document):
    """Each container in it, with each of its keys."""
    for key in document if isinstance(document, dict) else range(len(document)) if isinstance(document, list) else ():
        yield document, key
        yield from places_in(document[key])


@st.composite
def spoilt(draw, document):
    """With up to three values dropped, repeated, made odd, or swapped for others from the same document."""
    document = copy.deepcopy(document)
    for _ in range(draw(st.integers(1, 3))):
        if not (places := list(places_in(document))):
            break
        rng = draw(st.randoms(use_true_random=True))
        (holder, key), (donor, other) = rng.choice(places), rng.choice(places)
        match rng.choice(["drop", "repeat", "borrow", "odd", "odd", "number"]):
            case "drop":
                del holder[key]
            case "repeat" if isinstance(holder, list):
                holder.append(copy.deepcopy(holder[key]))
            case "borrow":
                holder[key] = copy.deepcopy(donor[other])
            case "number":
                holder[key] = rng.choice(NUMBERS)
            case _:
                holder[key] = copy.deepcopy(draw(odd))
    return document


@st.composite
def mangled(draw, contents):
    """With a stretch of bytes overwritten, cut out or repeated, or the end lost."""
    start = draw(st.integers(0, min(len(contents), 700)) | st.integers(0, len(contents)))
    end = start + draw(st.sampled_from([0, 1, 4, 40, len(contents)]))
    return contents[:start] + draw(st.binary(max_size=4) | st.just(contents[start:end] * 2)) + contents[end:]
