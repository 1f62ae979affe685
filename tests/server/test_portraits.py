"""Portraits of miniatures and characters."""

import json
from io import BytesIO

import pillow_heif
import pypdfium2
import pytest
from PIL import Image

from tests.support.campaign_client import CampaignClient

RED, BLUE = (220, 30, 30), (30, 30, 220)


def photo(left=RED, right=None, kind="JPEG", orientation=1):
    picture, file, exif = Image.new("RGB", (800, 600), left), BytesIO(), Image.Exif()
    picture.paste(right or left, (400, 0, 800, 600))
    exif[0x0112], exif[0x010F] = orientation, "Secret phone"
    if kind == "HEIC":
        heif = pillow_heif.from_bytes("RGB", picture.size, picture.tobytes())
        heif.save(file, exif=exif.tobytes(), enc_params={"preset": "ultrafast"})
    else:
        picture.save(file, kind, exif=exif)
    return file.getvalue()


def give(running, contents, group="setup", **subject):
    ticket = contents and running.library.send("photo", contents, "mine.jpg")
    return running.client.post(f"/api/commands/{group}/set-portrait", json={"ticket": ticket, **subject})


def fetched(running, digest):
    return running.client.get(f"/api/portraits/{digest}.jpg")


def colour(running, digest, at=(240, 240)):
    return pytest.approx(Image.open(BytesIO(fetched(running, digest).data)).getpixel(at), abs=12)


def miniatures(running):
    return running.client.get("/api/views/miniatures").json["miniatures"]


def characters(campaign):
    return [tile for panel in campaign.view["panels"] for tile in panel["tiles"] if tile["takes_a_portrait"]]


@pytest.mark.parametrize("kind", ["JPEG", "HEIC"])
def test_a_portrait_is_upright_square_and_small_and_has_no_metadata(running, kind):
    give(running, photo(RED, BLUE, kind, orientation=6), miniature=miniatures(running)[0]["id"])

    digest = miniatures(running)[0]["portrait"]
    jpeg = fetched(running, digest).data
    assert Image.open(BytesIO(jpeg)).size == (480, 480)
    assert (colour(running, digest, (400, 50)), colour(running, digest, (50, 400))) == (RED, BLUE)
    assert b"Exif" not in jpeg
    assert b"Secret" not in jpeg


def test_a_portrait_outlasts_renaming_a_restart_and_a_restore_and_goes_with_its_miniature(running):
    miniature = miniatures(running)[0]["id"]
    give(running, photo(BLUE), miniature=miniature)
    replaced = running.view["portraits"][miniature]
    give(running, photo(RED), miniature=miniature)
    renaming = {"id": miniature, "values": {"name": "Vex", "side": "player"}}
    assert running.client.post("/api/commands/setup/save-miniature", json=renaming).status_code == 200
    running.restart()
    backup = running.library.download("backup.zip")

    give(running, None, miniature=miniature)
    assert running.view["portraits"] == {}
    running.library.restore(backup)
    digest = running.view["portraits"][miniature]
    assert colour(running, digest) == RED
    assert fetched(running, replaced).status_code == 404

    running.client.post("/api/commands/setup/delete-miniature", json={"id": miniature})
    assert fetched(running, digest).status_code == 404


def test_a_bad_photo_or_a_missing_miniature_is_refused_and_the_portrait_stays(running):
    miniature = miniatures(running)[0]["id"]
    give(running, photo(), miniature=miniature)

    assert "mine.jpg" in give(running, b"a shopping list", miniature=miniature).json["error"]
    assert "no longer in the collection" in give(running, photo(), miniature="nobody").json["error"]
    assert colour(running, miniatures(running)[0]["portrait"]) == RED


def test_a_characters_own_portrait_comes_before_its_miniatures_in_the_campaign_and_its_battle(running):
    campaign = CampaignClient(running).go_on_to("battle")
    tile = next(each for each in characters(campaign) if each["miniature"])
    subject = tile["subject"]
    give(running, photo(BLUE), miniature=tile["miniature"])
    assert colour(running, campaign.view["portraits"][subject]["digest"]) == BLUE

    for each in characters(campaign):
        give(running, photo(RED), "campaigns", campaign=campaign.id, subject=each["subject"])
    campaign.act("go-to-battle")

    assert colour(running, campaign.view["portraits"][subject]["digest"]) == RED
    crew = [each["id"] for each in running.view["table"]["figures"] if each["side"] == "player"]
    assert [colour(running, running.view["portraits"][each]) for each in crew] == [RED] * len(crew) != []


@pytest.mark.parametrize("rules", ["five-parsecs", "tactics"])
def test_a_portrait_is_printed_and_travels_in_the_campaigns_file(running, rules):
    campaign = CampaignClient(running, rules=rules).go_on_to("battle")
    subject = characters(campaign)[-1]["subject"]
    give(running, photo(BLUE), "campaigns", campaign=campaign.id, subject=subject)
    digest, file = campaign.view["portraits"][subject]["digest"], campaign.get("/campaign.json")

    with pypdfium2.PdfDocument(campaign.get("/sheets.pdf")) as pdf:
        assert sum(isinstance(each, pypdfium2.PdfImage) for page in pdf for each in page.get_objects()) == 1
    campaign.act("go-to-battle")
    for _ in range(30):
        if running.view["portraits"]:
            break
        running.answer(next(each["key"] for each in running.prompt["options"] if each["rank"] == "main"))
    sides = {each["side"] for each in running.view["table"]["figures"] if each["id"] in running.view["portraits"]}
    assert sides == {"player"}

    campaign.ask("bin", campaign=campaign.id)
    campaign.ask("purge", campaign=campaign.id)
    assert fetched(running, digest).status_code == 404
    copy = CampaignClient(running, campaign.import_file(file).json["campaign"])
    assert colour(running, copy.view["portraits"][subject]["digest"]) == BLUE

    damaged = json.dumps(json.loads(file) | {"portraits": {subject: "AAAA"}}).encode()
    assert f"the portrait of {subject}" in campaign.import_file(damaged).json["error"]


def file_form(campaign, form, subject="", **changes):
    values = {each["field"]: each["value"] for each in campaign.get(f"/forms/{form}?subject={subject}")["controls"]}
    campaign.act("file", form=form, subject=subject or None, values=values | changes)


def test_a_recruit_with_the_id_of_one_who_was_undone_has_no_portrait_and_the_first_keeps_theirs(running):
    campaign = CampaignClient(running).go_on_to("battle")

    def recruit(name):
        file_form(campaign, "character", name=name)
        return next(each["subject"] for each in characters(campaign) if each["label"] == name)

    def undo():
        campaign.act("go-to", moment=campaign.view["undo"])

    subject = recruit("Odile")
    give(running, photo(RED), "campaigns", campaign=campaign.id, subject=subject)
    portraits = campaign.view["portraits"]
    undo()
    campaign.act("go-to", moment=campaign.view["redo"])
    assert campaign.view["portraits"] == portraits != {}

    undo()
    assert (recruit("Tancred"), campaign.view["portraits"]) == (subject, {})
    give(running, photo(BLUE), "campaigns", campaign=campaign.id, subject=subject)
    undo()
    running.restart()
    recruit("Odile")
    file_form(campaign, "character", subject, name="Odile the Bold")
    assert campaign.view["portraits"] == portraits


def test_a_replacement_unit_has_no_portrait_and_undo_brings_back_that_of_the_lost_one(running):
    campaign = CampaignClient(running, rules="tactics").go_on_to("command")
    subject = characters(campaign)[-1]["subject"]
    give(running, photo(), "campaigns", campaign=campaign.id, subject=subject)
    file_form(campaign, "books", points=5)
    file_form(campaign, "unit", subject, is_lost=True)
    assert list(campaign.view["portraits"]) == [subject]

    campaign.act("answer", answer=f"{subject}: Replace it")
    assert campaign.view["portraits"] == {}
    campaign.act("go-to", moment=campaign.view["undo"])
    assert list(campaign.view["portraits"]) == [subject]
