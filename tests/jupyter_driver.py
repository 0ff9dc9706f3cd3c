"""Drive a real JupyterLab from Playwright. The browser tests and the lab benchmark share it."""

import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

EVERY_CELL_DRAWN = {"@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"}}


@contextmanager
def jupyter_lab(folder, command=("jupyterlab",), data=None, windowed=False):
    """Serve `folder` on loopback with fresh settings; yields a function from path to URL.

    Servers with the same `data` folder trust the same notebooks, as on one user's machine.
    """
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex()

    def url(path):
        return f"http://127.0.0.1:{port}/{path}{'&' if '?' in path else '?'}token={token}"

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        for name, values in ({} if windowed else EVERY_CELL_DRAWN).items():
            file = Path(home, "lab", "user-settings", f"{name}.jupyterlab-settings")
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values), encoding="utf-8")
        options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
        if "mark" not in command:  # the marking form is no JupyterLab
            options += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
        environment = {"JUPYTER_CONFIG_DIR": home, "JUPYTER_TOKEN": token}
        environment["JUPYTER_DATA_DIR"] = str(data or home)
        log = Path(home, "server.log")
        with log.open("wb") as stream:
            server = subprocess.Popen(
                [sys.executable, "-m", *command, *options],
                cwd=folder,
                env=os.environ | environment,
                stdin=subprocess.DEVNULL,
                stdout=stream,
                stderr=stream,
            )
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            for _ in range(600):
                assert server.poll() is None, log.read_text(encoding="utf-8")
                try:
                    direct.open(url("api/status"), timeout=30).close()
                    break
                except OSError:
                    time.sleep(0.2)
            yield url
            direct.open(url("api/shutdown"), data=b"", timeout=30).close()
            server.wait(30)
        finally:
            server.kill()


def wait_for_kernel(page):
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status == 'idle'",
        timeout=120_000,
    )


def choose_from_menu(page, menu, entry):
    page.locator(".lm-MenuBar").get_by_text(menu, exact=True).click(timeout=120_000)
    page.locator(".lm-Menu").get_by_text(entry, exact=True).click(timeout=120_000)


def run_all(page, menu="Run", entry="Run All Cells"):
    """Choose Run → Run All Cells, and wait for the last cell."""
    wait_for_kernel(page)
    page.evaluate(
        """() => { window.ran = new Promise(done => jupyterapp.commands.commandExecuted.connect(
            (_, {id, result}) => id == "notebook:run-all-cells" && done(result))) }"""
    )
    choose_from_menu(page, menu, entry)
    page.evaluate("ran")


def command(page, name, **arguments):
    page.evaluate(
        "async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments]
    )


class LabDriver:
    """One lab on a page, given the locator of its `.ck-lab` element."""

    def __init__(self, root):
        self.root, self.page = root, root.page
        self.canvas = root.locator("canvas")
        self.canvas.wait_for(timeout=120_000)
        self.canvas.evaluate(
            "canvas => canvas.scrollIntoView({block: 'center', behavior: 'instant'})"
        )
        self.canvas.scroll_into_view_if_needed()  # waits until it holds still

    def view(self, expression):
        """Evaluate JavaScript in which `view` is the lab's view."""
        return self.canvas.evaluate(
            f"canvas => (view => {expression})(canvas.closest('.ck-lab').labView)"
        )

    def settle(self):
        for _ in range(1200):
            if not self.view("view.outbox.busy || view.stepper?.playing"):
                return
            self.page.wait_for_timeout(50)
        raise AssertionError("The lab never finished drawing")

    def on_screen(self, pixel_expression):
        u, v = self.view(pixel_expression)
        box = self.canvas.bounding_box()
        scale = box["width"] / self.view("canvas.clientWidth")
        return box["x"] + u * scale, box["y"] + v * scale

    def where(self, target):
        """The page position of a row of the data or of a named handle."""
        return self.on_screen(f"view.items().find(i => i.target === {json.dumps(target)}).at")

    def at(self, xy, panel=0):
        return self.on_screen(f"view.boxes[{panel}].toPixels({list(xy)})")

    def drag(self, target, xy, steps=5, panel=0):
        start, end = self.where(target), self.at(xy, panel)
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=steps)
        self.page.mouse.up()
        self.settle()

    def press(self, name):
        self.root.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def marks(self, kind, panel=0):
        return [m for m in self.view(f"view.frame.panels[{panel}].marks") if m["kind"] == kind]

    def readouts(self):
        return dict(self.view("view.frame.readouts"))

    def pixels(self):
        return self.view("canvas.toDataURL()")
