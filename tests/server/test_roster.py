import csv
import io

import pytest

AWKWARD = ['<b>Zoë "Ace"</b>', "=1+1", "'=quoted", "-minus, with; both", "@home", "007", "n/a"]
VEX = {
    "name": "Vex",
    "side": "enemy",
    "speed": 4.5,
    "combat_skill": 1,
    "weapons": ["auto rifle", "hand gun"],
    "leader": True,
}


def entries(fresh):
    return [figure.as_json() | {"id": None} for figure in fresh.kit.figures if not figure.is_blank]


def test_names_stay_text_and_everything_comes_back(fresh):
    fresh.print_tags()
    fresh.run(
        "save-miniature",
        id=fresh.kit.figures[0].id,
        values=VEX | {"gear": ["combat armor"], "shape": "rectangular", "length_mm": 50},
    )
    for name in AWKWARD:
        fresh.run("save-miniature", values={"name": name, "weapons": [], "hit_bonus": -1})
    before, exported = entries(fresh), fresh.download("roster.csv")
    rows = list(csv.reader(io.StringIO(exported.decode("utf-8-sig"))))
    assert exported.startswith(b"\xef\xbb\xbf")
    assert not any(row[0].startswith(("=", "+", "-", "@")) for row in rows)

    assert fresh.upload("roster", exported).json["notes"] == ["Added 0 miniatures and updated 8."]
    assert entries(fresh) == before
    for figure in [each for each in fresh.kit.figures if not each.is_blank]:
        fresh.run("delete-miniature", id=figure.id)
    assert fresh.upload("roster", exported).json["notes"] == ["Added 8 miniatures and updated 0."]
    assert entries(fresh) == before


@pytest.mark.parametrize(
    "contents",
    [
        b'Name,Side,Speed,Combat Skill,Weapons,Leader\nVex,enemy,4.5,1,"auto rifle, hand gun",yes',
        b"\xef\xbb\xbfsep=;\r\nNAME ;SIDE;speed;combat_skill;WEAPONS;leader\r\n"
        b' Vex ;Enemy;4,5;+1;"Auto Rifle; Hand Gun";TRUE\r\n;;;;;\r\n',
        "My crew\t\r\n\r\nWeapon\tName\tSide\tSpeed (in)\tCombat\tLeader\r\n"
        'auto rifle / handgun\tVex\tfoe\t4.5"\t1.0\tx\r\n'.encode("utf-16"),
        "name,side,speed,combat skill,weapons,leader,,\rVex,enemy,4.5E+00,1,auto rifle; hand gun,1,,\r".encode(
            "cp1252"
        ),
    ],
)
def test_as_spreadsheets_save_it(fresh, contents):
    assert fresh.upload("roster", contents).json == {"notes": ["Added 1 miniature and updated 0."]}
    (entry,) = entries(fresh)
    assert {field: entry[field] for field in VEX} == VEX


def test_a_tab_is_one_that_has_been_printed_and_is_on_one_miniature(fresh):
    code = fresh.print_tags().figures[0].tags[0].tag
    assert (
        f"line 3: tab {code} is on Vex too"
        in fresh.upload("roster", f"Name,Tab\nVex,{code}\nJuno,{code}").json["error"]
    )
    assert "the tab given for Juno" in fresh.upload("roster", f"Name,Tab\nVex,{code}\nJuno,999").json["notes"][1]
    assert [(each["name"], len(each["tags"])) for each in entries(fresh)] == [("Vex", 2), ("Juno", 0)]


def test_namesakes_are_kept_apart_and_a_strange_column_is_named(fresh):
    contents = "Name;Base;Painted\nRaider;32;oui\nRaider;25x50;non\nZoë;;\n---;---;---\nTotal;57;\n".encode("cp1252")
    for _ in range(2):
        assert (
            fresh.upload("roster", contents).json["notes"][1]
            == "Left out: the column “Painted” and the totals on line 6."
        )
    assert [(each["name"], each["base_mm"]) for each in entries(fresh)] == [
        ("Raider", 32),
        ("Raider", [25, 50]),
        ("Zoë", 25),
    ]


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"", "the file is empty"),
        (b"PK\3\4\0\0", "save it as CSV first"),
        (b"Who,Speed\nVex,4", "must be headed Name"),
        (b"Name,Speed\n", "0 rows"),
        (b"Name\n" + b"Raider\n" * 501, "501 rows"),
        (b"Name,Speed,speed\nVex,4,5", "'Speed' is used 2 times"),
        (b"Name,Speed\nVex,4\n\nJuno,fast", "line 4: Speed: 'fast' is not a number"),
        (b"Name,Speed\nVex,4\nJuno,-2", "line 3: Speed: it must be at least 0"),
        (b"Name,Speed\nVex,4\n,5", "line 3: it has no name"),
        (b"Name,Weapons\nVex,rifle\nJuno,rifle,hand gun", "line 3: it has more cells"),
        (b"Name,Weapons\nVex,rifle\nJuno,lazer", "line 3: Weapons: unknown weapon 'lazer'"),
        (b'Name,Speed\n"Vex,4\nJuno,5', "line 2: a quotation mark"),
        (b"Name,Leader\nVex,perhaps", "write yes or no"),
    ],
)
def test_a_bad_roster_is_explained_and_adds_nobody(fresh, contents, cause):
    message = fresh.upload("roster", contents, "crew.csv").json["error"]
    assert message.startswith("crew.csv: ")
    assert cause in message
    assert entries(fresh) == []
