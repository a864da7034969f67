import threading
import urllib.request
from contextlib import contextmanager
from itertools import count, takewhile

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.viewer.browser import browser_page, frames_drawn
from footfall import BoxDetections, Client, local_server
from footfall.images import decode
from footfall.site import Area
from tests.server.service.wire import eventually
from tests.toys import picture

TOKEN = "a-token-for-these-tests-only"
NAME = '<img src=x onerror="document.title=1"> & ?a=#/..'
expect.set_options(timeout=20_000)


@contextmanager
def streaming(client, name, payload, **options):
    stop = threading.Event()

    def feed():
        with client.stream(name, **options) as stream:
            for step in takewhile(lambda _: not stop.wait(0.1), count()):
                stream.track(payload, step / 10)

    (thread := threading.Thread(target=feed)).start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def coloured(element, colour):
    return (np.abs(decode(element.screenshot()).astype(int) - colour).max(axis=2) < 30).sum()


def test_the_page_shows_a_site_then_a_crowd_and_keeps_names_as_text(program, toy_models, toy_site):
    program("chromium")
    site = toy_site.model_copy(
        update={"zones": (Area(name="till", points_m=[(0, 0), (3, 0), (3, 3), (0, 3)]),)}
    )
    frames = dict.fromkeys(("C1", "C2", "C3"), picture((20, 20)) + np.uint8([0, 150, 0]))
    corners = 300.0 * np.indices((80, 50)).reshape(2, -1).T
    crowd = BoxDetections(np.hstack([corners, np.add(corners, (40, 100))]), np.full(4000, 0.9))
    with (
        local_server(toy_models / "floor", options=["--pictures", f"--token={TOKEN}"]) as server,
        Client(server.address, token=TOKEN) as client,
        browser_page(http_credentials={"username": "me", "password": TOKEN}) as page,
    ):
        faults, requested = [], []
        page.on("pageerror", faults.append)
        page.on("request", lambda request: requested.append(request.url))
        page.goto(f"http://{server.http_address}/")
        expect(page.locator("#empty")).to_contain_text("No stream is open")
        with streaming(client, NAME, frames, site=site):
            expect(page.locator(".card")).to_contain_text("till11 entered")
            expect(page.locator("#name")).to_have_text(NAME)
            eventually(lambda: coloured(page.locator("#views"), (0, 150, 0)) > 50_000)
            with streaming(client, "crowd", crowd):
                page.get_by_role("link", name="crowd").click()
                expect(page.locator("#people")).to_have_text("4,000")
                before, drawn = page.locator("#map").screenshot(), frames_drawn(page)
                page.mouse.move(700, 400)
                page.mouse.wheel(0, -1200)
                eventually(lambda: frames_drawn(page) > drawn + 2)
                assert page.locator("#map").screenshot() != before
        assert (page.title(), page.locator("img").count(), faults) == ("Footfall", 0, [])
    assert all(url.startswith(f"http://{server.http_address}/") for url in requested)


@pytest.mark.parametrize("enabled", [False, True])
def test_pictures_are_sent_only_if_enabled_and_once_somebody_looks(toy_models, enabled):
    with (
        local_server(toy_models / "boxes", options=["--pictures"] * enabled) as server,
        Client(server.address) as client,
        client.stream("a") as stream,
    ):
        sent = []
        for step in range(2):
            stream.track(picture((10, 10)), step)
            sent.append(
                b"JFIF"
                in urllib.request.urlopen(f"http://{server.http_address}/viewer/latest?stream=a").read()
            )
    assert sent == [False, enabled]
