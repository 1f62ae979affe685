"""A restore puts on the table what was there when the backup was made."""

import pytest


@pytest.mark.parametrize("games", [("five-parsecs", "fubar"), ("tactics", "five-parsecs")])
def test_a_restore_goes_back_to_the_game_that_was_being_played(no_camera, games):
    then, since = games
    for rules in (since, then):
        no_camera.act("change-game", rules=rules)
    backup, before = no_camera.library.download("backup.zip"), no_camera.view
    no_camera.act("change-game", rules=since)
    no_camera.library.restore(backup)
    assert (no_camera.view["game"], no_camera.view["battle"]) == (before["game"], before["battle"])
