"""The HTTP port: metrics, probes and the viewer."""

from collections.abc import Callable

from aiohttp import web
from prometheus_client.aiohttp import make_aiohttp_handler

from footfall_server.service.metrics import Metrics
from footfall_server.viewer.routes import Viewer


def build_app(
    metrics: Metrics, trouble: Callable[[], str | None], viewer: Viewer, guard: Callable
) -> web.Application:
    """`trouble` says why the server is not ready, if it is not."""

    async def ready(_: web.Request) -> web.Response:
        reason = trouble()
        return web.Response(
            status=503 if reason else 200, text=f"not ready: {reason}\n" if reason else "ready\n"
        )

    app = web.Application(middlewares=[guard])
    viewer.add_to(app)
    app.router.add_get("/metrics", make_aiohttp_handler(metrics.registry))
    app.router.add_get("/healthz", ready)
    return app
