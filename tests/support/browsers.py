"""Firefox and WebKit as they come with the system, which playwright cannot drive. Both start in dark mode."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from http.client import HTTPConnection

import pytest

LOCAL = "127.0.0.1"
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # WebDriver's name for a reference
FIREFOX_PREFERENCES = {
    "marionette.port": 0,  # any that is free
    "layout.css.prefers-color-scheme.content-override": 0,
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
# Marionette's name for each WebDriver command that the tests use.
MARIONETTE = {
    "url": "Navigate",
    "back": "Back",
    "forward": "Forward",
    "refresh": "Refresh",
    "frame": "SwitchToFrame",
    "element": "FindElement",
    "click": "ElementClick",
    "execute/sync": "ExecuteScript",
}


class Browser:
    def __init__(self, send, version):
        self.send, self.version = send, version

    def evaluate(self, expression):
        return self.send("execute/sync", script=f"return {expression}", args=[])

    def click(self, selector):
        self.send("click", id=self.send("element", using="css selector", value=selector)[ELEMENT])

    def wait_for(self, expression):
        return eventually(lambda: self.evaluate(expression), expression)


def eventually(attempt, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := attempt()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.05)
    return result


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(
        f"there is no {names[0]} on the PATH"
    )


@contextmanager
def started(command, home, **environment):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    variables = {**os.environ, "HOME": str(home), **environment}
    with subprocess.Popen(command, env=variables, start_new_session=True, **quiet) as process:
        try:
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def firefox(folder):
    """Through Marionette, which is built in, so that no driver is needed."""
    command = [
        program("firefox-esr", "firefox"),
        "--headless",
        "--offline",
        "--marionette",
        "--profile",
        folder,
    ]
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(to)});" for name, to in FIREFOX_PREFERENCES.items())
    (folder / "user.js").write_text("\n".join(lines))
    with started(command, folder), ExitStack() as stack:
        note = folder / "MarionetteActivePort"
        port = int(eventually(lambda: note.exists() and note.read_text(), "Firefox to start"))
        stream = stack.enter_context(
            stack.enter_context(socket.create_connection((LOCAL, port), 60)).makefile("rwb")
        )

        def read():
            return json.loads(stream.read(int(b"".join(iter(lambda: stream.read(1) or b":", b":")))))

        def send(command, **arguments):
            message = json.dumps([0, 1, f"WebDriver:{MARIONETTE.get(command, command)}", arguments]).encode()
            stream.write(b"%d:%s" % (len(message), message))
            stream.flush()
            _, _, error, result = read()
            assert not error, error
            return result.get("value", result)

        read()  # its greeting
        yield Browser(send, send("NewSession")["capabilities"]["browserVersion"])


@contextmanager
def webkit(folder):
    """WebKitGTK, on a screen of its own."""
    driver, screen = program("WebKitWebDriver"), program("xvfb-run")
    with socket.socket() as probe:
        probe.bind((LOCAL, 0))
        port = probe.getsockname()[1]

    def post(path, **arguments):
        connection = HTTPConnection(LOCAL, port, timeout=60)
        try:
            connection.request("POST", path, json.dumps(arguments))
            answer = connection.getresponse()
            value = json.load(answer)["value"]
        finally:
            connection.close()
        assert answer.status == 200, value
        return value

    def is_listening():
        with socket.socket() as probe:
            return not probe.connect_ex((LOCAL, port))

    def send(command, **arguments):
        path = f"element/{arguments.pop('id')}/click" if command == "click" else command
        return post(f"/session/{session['sessionId']}/{path}", **arguments)

    with started(
        [screen, "-a", driver, f"--port={port}"], folder, GTK_THEME="Adwaita:dark", TMPDIR=str(folder)
    ):
        eventually(is_listening, "WebKit's driver to start")
        session = post("/session", capabilities={})
        yield Browser(send, session["capabilities"]["browserVersion"])
