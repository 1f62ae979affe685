"""A command that arrives twice runs once."""

from concurrent.futures import ThreadPoolExecutor

NOTE = {"battle": 1, "moment": 1, "text": "Vex takes the hill."}


def annotate(client, key, **changes):
    return client.post("/api/commands/library/annotate", json=NOTE | changes, headers={"Idempotency-Key": key})


def notes(running):
    return len(running.client.get("/api/library/battles/1").json["notes"])


def test_copies_that_arrive_together_run_once(running):
    app = running.client.application
    with ThreadPoolExecutor(8) as pool:
        responses = list(pool.map(lambda _: annotate(app.test_client(), "a"), range(8)))
    assert ({each.status_code for each in responses}, notes(running)) == ({200}, 1)


def test_the_same_words_under_another_key_are_another_command(running):
    for key in "ab":
        annotate(running.client, key)
    assert notes(running) == 2


def test_a_repeat_gets_the_first_response_and_is_not_refused_as_stale(running):
    command = {"json": {"version": running.session.version, "answer": "start"}, "headers": {"Idempotency-Key": "a"}}
    first, second = (running.client.post("/api/commands/battle/answer", **command) for _ in range(2))
    assert (second.status_code, second.json) == (200, first.json)


def test_a_command_that_was_refused_can_be_tried_again(running):
    assert annotate(running.client, "a", text=None).status_code == 400
    assert (annotate(running.client, "a").status_code, notes(running)) == (200, 1)
