"""The real command, serving on loopback."""

import http.client
import json
import multiprocessing
import os
import subprocess
import sys
import time
from contextlib import closing
from importlib import import_module

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(["pytest", "server.cli.serve", __name__])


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
    """Runs the command in a new interpreter."""

    def __init__(self, *arguments, port=0, program=("-m", "server"), **process):
        command = [sys.executable, *program, *map(str, arguments), "--port", str(port)]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **process)
        super().__init__(_port_in(self._process.stdout.readline()))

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


class ForkedServer(Client):
    """Runs the command in a fork of a process that has imported it, which saves seconds over a `Server`."""

    def __init__(self, *arguments, port=0):
        self._output, sender = FORKS.Pipe(duplex=False)
        self._process = FORKS.Process(target=_run, args=([*map(str, arguments), "--port", str(port)], sender))
        with sender:
            self._process.start()
        with open(self._output.fileno(), closefd=False) as output:
            super().__init__(_port_in(output.readline()))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def stop(self):
        self._process.terminate()
        self._process.join(timeout=20)
        return self._process.exitcode

    def kill(self):
        self._process.kill()
        self._process.join()
        self._output.close()


def _run(arguments, output):
    os.dup2(output.fileno(), sys.stdout.fileno())
    import_module("server.cli").main(arguments, "tablesight")


def _port_in(greeting):
    return int(greeting.rpartition(":")[2].strip("/\n"))


def eventually(check):
    deadline = time.monotonic() + 90
    while not check():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
