"""The real command, serving on loopback."""

import http.client
import json
import subprocess
import sys
import time
from contextlib import closing


class Client:
    def __init__(self, port):
        self.port = port

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=600)

    def get(self, path):
        return json.loads(self.fetch(path))

    def fetch(self, path):
        with closing(self.connect()) as connection:
            connection.request("GET", path)
            return connection.getresponse().read()

    def post(self, path, **fields):
        with closing(self.connect()) as connection:
            connection.request("POST", path, json.dumps(fields), {"Content-Type": "application/json"})
            response = connection.getresponse()
            body = json.loads(response.read())
            assert response.status == 200, body
            return body

    def first_event(self):
        """The text of the whole view, with which a stream starts."""
        with closing(self.connect()) as connection:
            connection.request("GET", "/api/events")
            with connection.getresponse() as stream:
                return next(line for line in stream if line.startswith(b"data: "))[6:]

    def view(self):
        return json.loads(self.first_event())

    def export(self, battle, kind):
        job = f"/api/library/jobs/{self.post('/api/commands/library/export', battle=battle, kind=kind)['job']}"
        eventually(lambda: self.get(job)["outcome"])
        return self.fetch(f"{job}/file")


class Server(Client):
    def __init__(self, *arguments, port=0, program=("-m", "server"), **process):
        command = [sys.executable, *program, *map(str, arguments), "--port", str(port)]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **process)
        super().__init__(int(self._process.stdout.readline().rpartition(":")[2].strip("/\n")))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def stop(self):
        self._process.terminate()
        return self._process.wait(timeout=20)

    def kill(self):
        self._process.kill()
        self._process.wait()
        self._process.stdout.close()


def eventually(check):
    deadline = time.monotonic() + 90
    while not check():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
