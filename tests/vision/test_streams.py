"""Decoding only what is used of a stream, and noticing that one has frozen, with a real H.264 encoder."""

from contextlib import closing, suppress
from fractions import Fraction
from itertools import chain, count
from unittest.mock import Mock

import av
import cv2
import numpy as np
import pytest

from calibration.optics import Optics
from engine.table.records import InputError
from tests.support.fresh_app import Phone
from vision.cameras import streams
from vision.cameras.choosing import CameraSettings, choose_camera
from vision.cameras.freezing import KeyFrameFreezeDetector
from vision.cameras.streams import Decoder

RATE = 10
SCENE = cv2.resize(np.random.default_rng(0).uniform(30, 220, (12, 16, 3)), (128, 96))


def packets(pictures, codec="libx264", **options):
    """Encode pictures, with a key frame each second. Yield each packet with its time."""
    encoder = av.CodecContext.create(codec, "w")
    encoder.width, encoder.height, encoder.time_base, encoder.framerate = 128, 96, Fraction(1, RATE), RATE
    encoder.pix_fmt, encoder.gop_size, encoder.thread_count = "yuvj420p", RATE, 1
    encoder.options = {"preset": "ultrafast", "tune": "zerolatency"} | options
    for number, picture in enumerate(pictures):
        frame = av.VideoFrame.from_ndarray(picture.clip(0, 255).astype(np.uint8), "bgr24")
        frame.pts = number
        yield from ((packet, number / RATE) for packet in encoder.encode(frame))


def counting(frames):
    """Pictures whose brightness is five times their number."""
    return (np.full_like(SCENE, 5 * number) for number in range(frames))


def decoder_for(name="h264"):
    codec = Mock(wraps=(real := av.CodecContext.create(name, "r")), codec=real.codec)
    return Decoder(codec, "Stream", KeyFrameFreezeDetector()), codec


@pytest.mark.parametrize(("encoder", "name", "decoded"), [("libx264", "h264", 5), ("mjpeg", "mjpeg", 1)])
def test_only_the_packets_that_the_newest_picture_needs_are_decoded(encoder, name, decoded):
    decoder, codec = decoder_for(name)
    for packet, arrived in packets(counting(35), encoder):
        decoder.add(packet, arrived)
    frame = decoder.newest_frame()
    assert (round(frame.grey.mean() / 5), frame.taken, codec.decode.call_count) == (34, 3.4, decoded)
    assert decoder.newest_frame() is None


def test_a_decoder_that_cannot_keep_up_is_never_more_than_one_key_frame_behind(monkeypatch):
    monkeypatch.setattr(streams, "DECODING_SECONDS", 0)
    (decoder, _), lags = decoder_for(), []
    for number, (packet, now) in enumerate(packets(counting(50))):
        decoder.add(packet, now)
        if number % 5 == 4:
            frame = decoder.newest_frame()
            assert round(frame.grey.mean() / 5) == round(frame.taken * RATE)
            lags.append(now - frame.taken)
    assert lags == pytest.approx([0.4, 0.8] * 5)


def seconds_until_frozen(pictures, **options):
    decoder, _ = decoder_for()
    for packet, now in packets(pictures, **options):
        decoder.add(packet, now)
        try:
            decoder.newest_frame()
        except InputError as problem:
            return now if "is frozen" in str(problem) else problem
    return None


@pytest.mark.parametrize("quality", [{"crf": "23"}, {"b": "40k"}])
def test_a_frozen_picture_is_noticed_and_a_still_table_is_not(quality):
    noise = np.random.default_rng(1)
    still = [SCENE + noise.normal(0, 1, (96, 128, 1)) for _ in range(53)]
    assert seconds_until_frozen((still[number % 53] for number in range(400)), **quality) is None
    assert 30 < seconds_until_frozen((still[min(number, 20)] for number in range(600)), **quality) < 50


def test_after_a_freeze_no_picture_is_used_until_several_key_frames_have_been_new():
    (decoder, _), used = decoder_for(), []
    pictures = [SCENE + max(0, number - 399) % 47 for number in range(460)]
    for packet, now in packets(pictures):
        decoder.add(packet, now)
        with suppress(InputError):
            if decoder.newest_frame() and now > 39:
                used.append(now)
    assert used[0] == 43


def seconds_in_use(pictures, **options):
    (decoder, _), used = decoder_for(), set()
    for packet, now in packets(pictures, **options):
        decoder.add(packet, now)
        with suppress(InputError):
            if packet.is_keyframe and decoder.newest_frame():
                used.add(round(now))
    return used


@pytest.mark.slow
@pytest.mark.parametrize(("preset", "rate"), [("ultrafast", "40k"), ("veryfast", "100k")])
def test_at_a_constant_bit_rate_a_freeze_lasts_until_a_piece_moves_and_a_still_table_is_not_one(preset, rate):
    noise, moved = np.random.default_rng(1), SCENE.copy()
    moved[32:64, 32:64] = 255
    grain = noise.normal(0, 1, (96 * 50, 128, 1))
    still = [SCENE + grain[row : row + 96] for row in noise.integers(96 * 49, size=20)]
    live = (moved + grain[row : row + 96] for row in noise.integers(96 * 49, size=800))
    options = {"preset": preset, "b": rate, "maxrate": rate, "bufsize": rate, "nal-hrd": "cbr", "sc_threshold": "0"}
    used = seconds_in_use(chain(still, [still[-1]] * 1480, live), **options)
    reported = min(set(range(230)) - used)
    assert 30 < reported < 70
    assert used == {*range(reported), *range(150, 230)}


def test_a_camera_that_stalls_for_moments_is_not_frozen():
    detector, noise = KeyFrameFreezeDetector(), np.random.default_rng(1)
    pictures = [(SCENE[..., 0] + noise.normal(0, 1, (96, 128))).astype(np.uint8) for _ in range(200)]
    shown = (pictures[second - 1 if second % 10 == 9 else second] for second in range(200))
    assert not any(detector.is_frozen(picture, second) for second, picture in enumerate(shown))


def test_video_that_never_decodes_is_reported():
    (decoder, _), seconds = decoder_for(), count(step=5)

    def read_rubbish():
        for _ in range(10):
            decoder.add(av.Packet(b"rubbish"), next(seconds))
            decoder.newest_frame()

    with pytest.raises(InputError, match="cannot be decoded"):
        read_rubbish()


@pytest.mark.parametrize(("path", "advice"), [("", "add /video"), ("/", "add /video"), ("/cam", "check the address")])
def test_a_camera_apps_bare_address_suggests_its_video(path, advice):
    with closing(Phone(SCENE.astype(np.uint8), 0.01)) as phone:
        camera, _ = choose_camera(f"http://{phone.host}{path}", Optics(), CameraSettings())
        with closing(camera), pytest.raises(InputError, match=advice):
            camera.read()
