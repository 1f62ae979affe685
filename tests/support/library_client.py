"""The library's routes, used as its page uses them."""

from tests.support.servers import eventually


class LibraryClient:
    def __init__(self, client):
        self._client = client

    def get(self, path, **query):
        return self._client.get(f"/api/library/{path}", query_string=query).json

    def download(self, path):
        with self._client.get(f"/api/library/{path}") as response:
            assert response.status_code == 200
            return response.data

    def names(self, search=""):
        return [battle["name"] for battle in self.get("battles", search=search)["battles"]]

    def ask(self, request, /, **fields):
        response = self._client.post(f"/api/commands/library/{request}", json=fields)
        assert response.status_code == 200, response.json
        return response.json

    def refusal(self, request, /, **fields):
        response = self._client.post(f"/api/commands/library/{request}", json=fields)
        assert response.status_code in (400, 507)
        return response.json["error"]

    def send(self, kind, contents, name="mine"):
        """Gives its ticket."""
        expected = self.ask("start-upload", kind=kind, name=name, size=len(contents))
        ticket, piece = expected["ticket"], expected["piece"]
        for offset in range(0, len(contents), piece):
            sent = self._client.put(f"/api/library/uploads/{ticket}?offset={offset}", data=contents[offset:][:piece])
            assert sent.status_code == 200, sent.json
        return ticket

    def outcome(self, request, /, **fields):
        job = self.ask(request, **fields)["job"]
        eventually(lambda: self.get(f"jobs/{job}")["outcome"])
        return self.get(f"jobs/{job}")["outcome"] | {"job": job}

    def export(self, battle, kind, **choices):
        return self.download(f"jobs/{self.outcome('export', battle=battle, kind=kind, **choices)['job']}/file")

    def import_replay(self, contents):
        return self.outcome("import", ticket=self.send("replay", contents))

    def restore(self, contents):
        return self.outcome("restore", ticket=self.send("backup", contents))
