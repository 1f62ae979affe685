import socket
from contextlib import ExitStack, closing

import cv2

from engine.table.pieces import Table
from tests.support.scenes import Studio, error, kit_fields, trooper
from tests.support.servers import ForkedServer, eventually


def test_a_folder_plays_through_a_bad_frame_and_holds_its_last(saved, tmp_path):
    studio, last = Studio([trooper(10)]), {"trooper-10": (12, 7)}
    cv2.imwrite(str(tmp_path / "1.jpg"), studio.photo({"trooper-10": (5, 5)}).colour)
    saved("2.jpg", b"half a download")
    cv2.imwrite(str(tmp_path / "3.jpg"), studio.photo(last).colour)
    files = "--kit", saved("kit", kit_fields([trooper(10)])), "--lens", saved("lens", studio.pose.lens.model_dump())
    with ForkedServer("serve", "--camera", tmp_path, *files, "--data", tmp_path / "data") as server:
        eventually(lambda: error(Table.model_validate(server.get("/api/table")), last) < 0.03)
        assert server.view()["news"][-1]["text"] == "trooper-10's place is adjusted by 7.3\"."
        assert server.stop() == 0


def test_abandoned_streams_do_not_use_up_the_server(tmp_path):
    with ForkedServer("serve", "--data", tmp_path) as server, ExitStack() as streams:
        for _ in range(50):
            stream = streams.enter_context(closing(server.connect()))
            stream.request("GET", "/api/events")
            assert streams.enter_context(stream.getresponse()).readline().startswith(b"retry")
        assert server.get("/healthz") == {"status": "ok"}
        assert server.stop() == 0


def test_a_port_in_use_is_named(refusal, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is already in use" in refusal("demo", "--port", port, "--data", tmp_path)


def test_serve_says_what_it_lacks(refusal, saved, tmp_path):
    rest = "--port", 0, "--data", tmp_path / "data"
    kit = saved("kit.json", kit_fields([trooper(10)]))
    assert "give --camera too" in refusal("serve", "--lens", "module-3", *rest)
    assert "holds no pictures" in refusal("serve", "--camera", tmp_path, "--kit", kit, *rest)
    assert "no such file" in refusal("serve", "--camera", tmp_path / "gone.jpg", "--kit", kit, *rest)
    assert "cannot be used as the data folder" in refusal("serve", "--port", 0, "--data", kit)
    armed = saved("armed.json", kit_fields([trooper(10, weapons=["lazer"])]))
    assert "unknown weapon 'lazer'" in refusal("serve", "--camera", tmp_path, "--kit", armed, *rest)
