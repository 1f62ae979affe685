"""The routes that show a shot from the firer's eye."""

import io

import pytest
from PIL import Image

from tests.support.app import THUG, VEX


def look(running, path="look", **query):
    return running.client.get(f"/api/{path}", query_string={"version": running.session.version} | query)


def test_a_line_of_fire_has_words_and_a_picture_that_the_browser_may_keep(no_camera):
    words = look(no_camera, figure=VEX, target=THUG).json
    assert (words["verdict"], words["seen"], words["is_a_close_call"]) == ("in the open", "In full view", False)
    picture = no_camera.client.get(words["small_picture"])
    assert (Image.open(io.BytesIO(picture.data)).size, picture.cache_control.max_age) == ((252, 168), 600)


@pytest.mark.parametrize("path", ["look", "look.png"])
@pytest.mark.parametrize(
    ("query", "status", "words"),
    [
        ({}, 404, "no shot"),
        ({"version": "0.0.0"}, 409, "moved on"),
        ({"figure": VEX}, 400, "name both"),
        ({"figure": VEX, "target": "nobody"}, 400, "nobody"),
        ({"figure": VEX, "target": VEX}, 400, "itself"),
        ({"figure": VEX, "target": THUG, "firer": 1}, 400, "only 1 firer"),
        ({"figure": VEX, "target": THUG, "firer": "x"}, 400, "firer"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(no_camera, path, query, status, words):
    response = look(no_camera, path, **query)
    assert (response.status_code, words in response.json["error"]) == (status, True)
