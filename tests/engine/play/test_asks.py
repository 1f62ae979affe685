import pytest

from engine.play.asks import Choose, Option
from engine.table.records import InputError


def test_a_barred_option_is_refused_with_its_reason():
    options = Option(key="charge", label="Charge", barred="Too far"), Option(key="hold", label="Hold")
    ask = Choose(key="orders", prompt="Orders?", options=options)
    assert ask.read("hold") == "hold"
    with pytest.raises(InputError, match='"Charge" cannot be picked: Too far'):
        ask.refuse_if_barred("charge")
    assert ask.read("charge") == "charge", "a log may be older than the bar"
    with pytest.raises(InputError, match=r"one of: hold$"):
        ask.read("run")
