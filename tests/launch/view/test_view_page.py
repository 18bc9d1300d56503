"""The live view's own process: its gate, its life, and its page in Chromium."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from threading import Thread
from urllib.parse import urlsplit

import pytest

from trundle.launch import Launch, Operator, View, load_policy, train
from trundle.launch.view.controls import Stopped
from trundle.robot import Robot

pytestmark = [
    pytest.mark.skipif(not find_spec("viser"), reason="viser is not installed"),
    pytest.mark.usefixtures("uncompiled"),
]

UPGRADE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
    "Sec-WebSocket-Version": "13",
}
MARKUP = "<img src=x onerror=alert(1)> &amp; é"
PATIENCE_MS = 120_000
OPENS_A_SOCKET = """url => new Promise(answer => {
    const socket = new WebSocket(url.replace("http", "ws"));
    socket.onopen = () => answer(true);
    socket.onerror = () => answer(false);
})"""


def answer(url, path=None, **headers):
    with closing(HTTPConnection(urlsplit(url).netloc)) as connection:
        connection.request("GET", path or urlsplit(url).path, headers=headers)
        with connection.getresponse() as response:
            return response.status, response.headers


def test_only_the_page_itself_gets_through_the_gate():
    with View(0) as view:
        url, port, secret = view.url, urlsplit(view.url).port, urlsplit(view.url).path
        own = url.removesuffix(secret)
        assert urlsplit(url).hostname == "127.0.0.1"
        for host in f"127.0.0.1:{port}", f"localhost:{port}", "localhost:9000":  # The last by SSH.
            assert answer(url, Host=host)[0] == 200
            assert answer(url, Host=host, Origin=f"http://{host}", **UPGRADE)[0] == 101
        for origin in "http://site.example", "null", f"http://127.0.0.1:{port + 1}", f"{own}0":
            assert answer(url, Origin=origin, **UPGRADE)[0] == 403
        for rebound in f"site.example:{port}", f"localhost.site.example:{port}":
            assert answer(url, Host=rebound)[0] == 403
            assert answer(url, Host=rebound, Origin=f"http://{rebound}", **UPGRADE)[0] == 403
        status, headers = answer(url, f"{secret}/?websocket=ws://site.example")
        assert (status, headers["Location"]) == (303, secret)
        for guess in "/", "/?x", secret[:-1], f"{secret}0", f"{secret}/../", "/index.html":
            assert answer(url, guess)[0] == 403  # As for another account on this computer.
            assert answer(url, guess, Origin=own, **UPGRADE)[0] == 403


def test_a_request_to_share_opens_no_tunnel():
    """In a process of its own, where viser's tunnel is replaced by one that only tells."""
    script = """
import os, sys, viser
from trundle.launch.view.server.gate import serve
viser._viser.ViserTunnel = lambda *_: os._exit(9)
server, _ = serve(0)
(handler,) = server._websock_server._incoming_handlers[viser._messages.ShareUrlRequest]
handler(0, viser._messages.ShareUrlRequest())
server._thread_executor.shutdown()
os._exit(0)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_a_port_that_is_taken_is_reported_before_arming(trundle, monkeypatch):
    monkeypatch.setattr(Robot, "arm", lambda self: pytest.fail("it was armed"))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = trundle("train", "pusher", "--backend", "mock", "--view-port", port)
    assert done.returncode == 2
    assert f"port {port}: another program" in done.stderr
    assert not Path("runs").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
def test_a_frozen_page_and_then_a_dead_one_hold_up_no_run(capsys, wait_until):
    with View(0, wait_s=0) as view:
        os.kill(view.process.pid, signal.SIGSTOP)
        view.bulletin.notes.append("more than a pipe holds" * 100_000)
        assert train("stumpy", trials=1, out=None, view=view).steps == 300
        os.kill(view.process.pid, signal.SIGKILL)
        wait_until(lambda: view.controls.lost)
        assert train("stumpy", trials=1, out=None, view=view).steps == 300
    assert "The live view has closed" in capsys.readouterr().err


def test_the_page_dies_with_a_killed_run():
    script = "from trundle.launch.view.process import *; p = PageProcess(0); print(p.url); input()"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-uc", script], text=True, **pipes) as parent:
        url = parent.stdout.readline().strip()
        assert answer(url)[0] == 200
        parent.kill()
        assert parent.communicate(timeout=60) == ("", "")  # The page's process holds stderr too.


@pytest.fixture
def browser():
    chromium = shutil.which("chromium")
    if not (chromium and find_spec("playwright")):
        required = os.environ.get("TRUNDLE_REQUIRE_BROWSER") == "1"
        (pytest.fail if required else pytest.skip)("it needs playwright, and chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        context = playwright.chromium.launch(executable_path=chromium).new_context()
        context.set_default_timeout(PATIENCE_MS)
        yield context


@pytest.fixture
def other_site():
    """An empty page of another origin. It notes the paths that it is asked for."""
    asked = []

    class Empty(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Empty) as server:
        Thread(target=server.serve_forever, args=[0.05]).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def check_that_another_site_is_shut_out(page, url, site, asked):
    page.goto(site)
    assert not page.evaluate(OPENS_A_SOCKET, url)
    assert not page.evaluate("url => fetch(url).then(() => true, () => false)", url)
    with page.expect_console_message(lambda message: "frame-ancestors" in message.text):
        page.set_content(f'<iframe src="{url}"></iframe>')
    page.goto(f"{url}/?websocket={site.replace('http', 'ws')}/lure")
    page.wait_for_selector("#state")
    assert page.evaluate(OPENS_A_SOCKET, url)
    assert not page.evaluate(OPENS_A_SOCKET, f"{site}/lure")
    assert "/lure" not in asked


def test_a_robot_is_watched_paused_and_stopped_in_a_browser(browser, other_site, pioneer):
    path = Path(f"{MARKUP}.toml")
    path.write_bytes((files("trundle.launch") / "files/pusher-pioneer.toml").read_bytes())
    launch = Launch(path, port=pioneer.path)
    page = browser.new_page()

    def press(button, state):
        page.get_by_role("button", name=button).click()
        page.wait_for_selector(f"#state:has-text('{state}')")

    def watch():
        with View(0) as view, ThreadPoolExecutor(1) as pool:
            check_that_another_site_is_shut_out(page, view.url, *other_site)
            training = pool.submit(train, launch, operator=Operator(yes=True), view=view)
            try:
                drive()
            finally:
                view.controls.stopped = True  # So that a failure here ends the run too.
            assert isinstance(training.exception(), Stopped)

    def drive():
        page.wait_for_selector("#values .chosen")
        assert pioneer.motors_enabled
        press("Pause", "Paused")
        assert not pioneer.motors_enabled

        assert page.inner_text("#title").startswith(MARKUP)
        assert not page.locator(".trundle img").count()
        behaviour, action = page.inner_text("#decision").split(": ")
        assert behaviour in ("finder", "pusher", "unwedger")
        assert action in page.inner_text("#reason")
        assert action in page.inner_text("#values .chosen")
        assert page.locator("#values tr").count() == 5
        assert page.locator("#sketch polyline").count() > 2 * 8  # Two gates for each sonar.
        assert page.locator("#sketch").bounding_box()["height"] > 400

        place = page.inner_text("#place")
        press("Resume", "Running")
        page.wait_for_selector(f"#place:not(:text-is('{place}'))")
        assert pioneer.motors_enabled
        press("STOP", "Stopped")

    with pytest.raises(Stopped):
        watch()
    assert not pioneer.motors_enabled
    assert load_policy(next(Path("runs").glob("*/policy.safetensors"))).arrays["updates"].any()
    assert page.get_by_role("button", name="Resume").is_disabled()
