"""Debian's Firefox, headless, driven over WebDriver BiDi. Playwright drives only its own build."""

import itertools
import json
import re
import shutil
import subprocess
from contextlib import contextmanager

from websockets.sync.client import connect

from simulation.clients import wait_until
from tests.helpers.requirements import lacking

ANSWER_SECONDS = 60
PREFERENCES = {
    # Firefox's own services stay off. Should one be missed, it looks up no name and so reaches nobody.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
}


class Tab:
    def __init__(self, socket):
        self.socket, self.ids = socket, itertools.count()
        self.script_errors = []
        self.command("session.new", capabilities={})
        self.command("session.subscribe", events=["log.entryAdded"])
        self.context = self.command("browsingContext.getTree")["contexts"][0]["context"]
        self.command("browsingContext.setViewport", context=self.context, viewport={"width": 1400, "height": 900})

    def command(self, method, **params):
        command_id = next(self.ids)
        self.socket.send(json.dumps({"id": command_id, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv(ANSWER_SECONDS))).get("id") != command_id:
            if message["params"]["type"] == "javascript" and message["params"]["level"] == "error":
                self.script_errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def open(self, url):
        self.command("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression):
        """The expression's value, by way of JSON."""
        script = f"JSON.stringify(({expression}) ?? null)"
        outcome = self.command(
            "script.evaluate", expression=script, target={"context": self.context}, awaitPromise=False
        )
        assert outcome["type"] == "success", outcome
        return json.loads(outcome["result"]["value"])

    def click(self, selector):
        """With the mouse, in the middle of the element."""
        element = f"document.querySelector({json.dumps(selector)})"
        self.evaluate(f"{element}.scrollIntoView({{ block: 'nearest' }})")
        box = self.evaluate(f"{element}.getBoundingClientRect()")
        move = {"type": "pointerMove", "x": int(box["x"] + box["width"] / 2), "y": int(box["y"] + box["height"] / 2)}
        self._perform("pointer", [move, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}])

    def type(self, text):
        self._perform("key", [{"type": event, "value": key} for key in text for event in ("keyDown", "keyUp")])

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.command("input.performActions", context=self.context, actions=[source])


@contextmanager
def firefox(profile):
    """Gives the tab of a new Firefox, whose profile is made in that folder."""
    program = shutil.which("firefox-esr")
    if program is None:
        lacking("firefox-esr on the PATH")
    profile.mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    log = profile / "output.log"

    def listening_at():
        assert process.poll() is None, log.read_text()
        return re.search(r"WebDriver BiDi listening on (ws://\S+)", log.read_text())

    arguments = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0", "about:blank"]
    with log.open("w") as output:
        process = subprocess.Popen([program, *arguments], stdout=output, stderr=output)
    try:
        with connect(f"{wait_until(listening_at)[1]}/session", proxy=None) as socket:
            yield Tab(socket)
    finally:
        process.terminate()
        process.wait(30)
