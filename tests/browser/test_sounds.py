"""What the battle's page plays and says. Web Audio and speech are replaced by recorders."""

from playwright.sync_api import expect

from tests.browser.fingers import tap
from tests.browser.test_battle_panel import serve
from tests.support.tables import crew, foe

RECORDERS = """
localStorage.setItem("tablesight-read-aloud", "on");
const [notes, said] = [[], []];
let [seconds, speaking] = [0, null];
const dial = () => ({ setValueAtTime(value) { this.value = value; }, linearRampToValueAtTime() {},
                      exponentialRampToValueAtTime() {} });
window.AudioContext = class {
  state = "suspended";
  get currentTime() { return seconds; }
  async resume() { if (window.event?.isTrusted) this.state = "running"; }
  close() { this.state = "closed"; }
  createGain = () => ({ gain: dial(), connect() {} });
  createOscillator = () => ({ frequency: dial(), connect: (next) => next, stop() {},
                              start(at) { notes.push([at, this.frequency.value]); } });
};
Object.defineProperty(speechSynthesis, "speaking", { get: () => speaking !== null });
speechSynthesis.speak = (utterance) => {
  if (utterance.volume === 0) return utterance.onend();
  speaking = utterance;
  said.push(utterance.text);
};
speechSynthesis.cancel = () => {
  said.push("(cut off)");
  speaking = null;
};
// Lets all that is waiting be played and said, and gives it.
window.listen = () => {
  for (let utterance; (utterance = speaking); utterance.onend()) speaking = null;
  seconds += 60;
  return [notes.splice(0).sort(([one], [other]) => one - other).map(([, hertz]) => hertz), said.splice(0)];
};
"""
SLEEP = """(isAsleep) => {
  Object.defineProperty(document, "hidden", { value: isAsleep, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""
IN_PLACE, TOO_FAR, HIT, CASUALTY, YOUR_TURN = [880, 1319], [311, 311], [988], [494, 415, 330], [523, 659, 784]
SILENCE = [[], []]


def test_an_exchange_is_heard_once_and_not_when_muted_undone_reconnected_or_reloaded(tablet, tmp_path):
    figures = [crew("Vex", 12, 3), foe("Thug", 12, 21, ai="psycho"), foe("Brute", 28, 22, ai="psycho")]
    with serve("five-parsecs", tmp_path, figures) as server:

        def shown():
            expect(tablet.locator("body")).to_have_attribute("data-version", server.view()["version"])

        def act(command, **fields):
            server.post(f"/api/commands/battle/{command}", version=server.view()["version"], **fields)
            shown()

        def heard(*answers):
            for answer in answers:
                act("answer", answer=answer)
            return tablet.evaluate("listen()")

        def put(figure, x, y):
            return {"figure": figure, "at": [x, y, 0]}

        tablet.add_init_script(RECORDERS)
        tablet.goto(f"http://table.test:{server.port}/battle")
        shown()
        tablet.locator("#phase").tap()
        assert heard() == SILENCE

        notes, said = heard("start", [1])
        assert (notes, said[1]) == (YOUR_TURN, "(cut off)"), "the prompt for a die that has been rolled is stale"
        assert said[2:5] == ["Reaction dice: 1.", "Acting before the enemy: Vex.", "Quick actions: Vex."]

        notes, said = heard(put("Vex", 27, 2))
        assert notes == TOO_FAR
        assert "That is nine inches too far." in said
        notes, said = heard(put("Vex", 12, 8.4))
        assert said[:2] == ["Vex dashes 5.4 inches, and has no shot.", "1.4 inches back would let Vex fire at Thug."]
        notes, said = heard(put("Vex", 12, 4))
        assert notes == []
        assert said[0] == "Vex moves one inch and fires the rifle at Thug, needing five or more. Roll one die."

        # The hit is still being told when the damage is rolled, so the damage roll is never asked for aloud.
        notes, (hit, casualty, order, chore) = heard([6], [6])
        assert notes == HIT + CASUALTY
        assert (hit, casualty, chore) == ("Thug is hit.", "Thug is a casualty.", "Take Thug off the table.")
        assert order.startswith("Brute")

        (ghost,) = server.view()["prompt"]["ghosts"]
        x, y, _ = ghost["at"]
        assert heard(put("Brute", x, y + 2)) == [TOO_FAR, ["two inches off its place."]]
        assert heard(ghost) == [IN_PLACE, ["Brute fires the rifle at Vex, needing five or more. Roll one die."]]

        hit_on_vex = [HIT, ["Vex is hit.", "Damage to Vex: three or more is a casualty. Roll one die."]]
        assert heard([6]) == hit_on_vex
        act("go-to", moment=server.view()["undo"])
        assert heard() == SILENCE
        assert heard([6]) == hit_on_vex

        act("go-to", moment=server.view()["undo"])
        tablet.evaluate(SLEEP, True)
        server.post("/api/commands/battle/answer", version=server.view()["version"], answer=[6])
        tablet.evaluate(SLEEP, False)
        shown()
        assert heard() == SILENCE

        for muted in ("true", "false"):
            act("go-to", moment=server.view()["undo"])
            tap(tablet, "Mute")
            assert heard([6]) == (SILENCE if muted == "true" else hit_on_vex)
            tablet.reload()
            shown()
            tablet.locator("#phase").tap()
            assert heard() == SILENCE
            expect(tablet.get_by_role("button", name="Mute")).to_have_attribute("aria-pressed", muted)

        notes, said = heard([1])
        assert (notes, said[0]) == ([], "Vex is Stunned.")
