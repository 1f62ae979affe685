"""`/healthz` fails when the pages do."""


def health(running):
    response = running.client.get("/healthz")
    return response.status_code, response.json


def test_it_fails_while_the_battle_cannot_be_shown_and_says_no_more(no_camera, monkeypatch):
    def broken(_):
        raise KeyError("/a/private/path")

    with monkeypatch.context() as patch:
        patch.setattr(no_camera.session.rules, "standing", broken)
        no_camera.session.wake()
        assert health(no_camera) == (503, {"status": "failing"})
    no_camera.session.wake()
    assert health(no_camera) == (200, {"status": "ok"})


def test_it_fails_when_the_database_cannot_be_read(no_camera):
    no_camera.store.database.close()
    assert no_camera.client.get("/api/library/battles").status_code >= 500
    assert health(no_camera)[0] == 503
