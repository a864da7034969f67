"""The viewer's page and its three calls. The page polls, so nothing is done while nobody looks."""

import time
from collections.abc import Mapping
from pathlib import Path

from aiohttp import web

from footfall_server.service.engine import Engine
from footfall_server.service.stream import Latest, Stream
from footfall_server.viewer.snapshots import picture_of, snapshot

STATIC = Path(__file__).parent / "static"
LOOKING_S = 2.0
PICTURE_SHARE = 0.03
"""Of one core, which is all that making pictures may take however many are looking."""
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Viewer:
    def __init__(self, streams: Mapping[str, Stream], engine: Engine, pictures: bool) -> None:
        self._streams, self._engine, self._shows_pictures = streams, engine, pictures
        self._picture_debt_until = 0.0

    def add_to(self, app: web.Application) -> None:
        app.router.add_get("/", _page)
        app.router.add_static("/static", STATIC)
        app.router.add_get("/viewer/streams", self._list)
        app.router.add_get("/viewer/site", self._site)
        app.router.add_get("/viewer/latest", self._latest)
        app.on_response_prepare.append(_add_headers)

    async def _list(self, _: web.Request) -> web.Response:
        statuses = sorted(
            (stream.status for stream in self._streams.values()), key=lambda status: status.name
        )
        return web.json_response(
            [{"name": one.name, "model": one.model, "tracks": one.tracks} for one in statuses]
        )

    async def _site(self, request: web.Request) -> web.Response:
        layout = self._named(request).layout.model_dump(mode="json", exclude_none=True)
        return web.json_response(layout | {"pictures": self._shows_pictures})

    async def _latest(self, request: web.Request) -> web.Response:
        """Empty while the stream has tracked no more frame sets than `after`."""
        stream = self._named(request)
        if self._shows_pictures:
            stream.keep_pictures_until = time.monotonic() + LOOKING_S
        if not (latest := stream.latest) or request.query.get("after") == str(
            stream.status.frame_sets_tracked
        ):
            return web.Response(status=204)
        return web.Response(body=snapshot(stream.status, latest, await self._pictures(latest)))

    async def _pictures(self, latest: Latest) -> dict[str, bytes]:
        # A little debt is allowed, or one viewer would always get in before another.
        if not latest.pictures or time.monotonic() + 0.2 < self._picture_debt_until:
            return {}
        alone = latest.tracks.boxes is not None
        made, seconds = await self._engine.work(
            lambda: {"" if alone else frame.camera: picture_of(frame, alone) for frame in latest.pictures}
        )
        self._picture_debt_until = max(self._picture_debt_until, time.monotonic()) + seconds / PICTURE_SHARE
        return {name: jpeg for name, jpeg in made.items() if jpeg}

    def _named(self, request: web.Request) -> Stream:
        if not (stream := self._streams.get(request.query.get("stream", ""))):
            raise web.HTTPNotFound(text="no such stream is open\n")
        return stream


async def _page(_: web.Request) -> web.FileResponse:
    return web.FileResponse(STATIC / "index.html")


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
