import pytest

from tests.support.tables import crew, table_of


@pytest.mark.parametrize(
    ("name", "caption"),
    [
        ("Blue seasoned squad B", "Seasoned squad B"),
        ("Red Sonja", "Red Sonja"),
        ("Green assault grenadiers B", "Green assault… B"),
        ("Nightjar seasoned squad", "Nightjar seasoned…"),
        ("The Reconnaissancemen of Vega", "The Reconnaissancem…"),
    ],
)
def test_a_caption_is_short_and_keeps_what_tells_it_from_others(name, caption):
    assert table_of(crew("one", 5, 5, name=name)).captions == {"one": caption}
