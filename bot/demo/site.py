"""The demo's web server, which refuses requests from other sites."""

import asyncio
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, cast

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import ValidationError

from bot.demo.sample import Sampling
from bot.demo.visit import CHANNELS, PEOPLE, Act, Visit
from bot.fake_slack.driver import Slack
from bot.fake_slack.errors import ImpossibleError
from bot.models import Models
from bot.runtime.background import event_loop
from bot.runtime.server import running
from bot.settings import Settings
from bot.slack.manifest import manifest_for

HOST = "127.0.0.1"
PAGE = Path(__file__).with_name("page")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@contextmanager
def demo(
    settings: Settings, make_models: Callable[[Settings], Models], port: int
) -> Iterator[Models]:
    """Run the bot, the fake Slack and the web page, and yield the bot's models.

    The demo uses the models and the index that `settings` names, but not its database or Slack
    tokens.
    """
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if settings.index_path.exists():
            (home / settings.index_path.name).symlink_to(settings.index_path.resolve())
        slack = stack.enter_context(Slack(manifest_for(), patience=3600))
        rooms = {n: slack.channel(n, who, private=who != PEOPLE) for n, who in CHANNELS.items()}
        own: dict[str, Any] = {
            "home": home,
            "slack_url": slack.api_url,
            "slack_bot_token": slack.bot_token,
            "slack_app_token": slack.app_token,
            "moderators": [slack.user("moderator")],
            "moderators_channel": rooms["moderators"],
            "requests_per_hour": 1000,
            "role": "both",
            **dict.fromkeys(["database_url", "http_port", "health_port"]),
        }
        settings = Settings(**dict(settings) | own)
        models = Sampling(make_models(settings))
        loop = stack.enter_context(event_loop())
        stack.enter_context(loop.serving(_site(Visit(slack, models), port), HOST, port, "--port"))
        stack.enter_context(running(settings, cast(Models, models)))
        stack.callback(slack.give_up)
        yield cast(Models, models)


def _site(visit: Visit, port: int) -> web.Application:
    hosts = {f"{HOST}:{port}", f"localhost:{port}"}

    @web.middleware
    async def own_page_only(request: web.Request, handler: Handler) -> web.StreamResponse:
        """Refuse requests from other sites, and add the security headers.

        The Host check stops DNS rebinding, in which a site points its own name at this machine.
        """
        own = f"http://{request.host}"
        foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
        if request.host not in hosts or request.headers.get("Origin", own) != own or foreign:
            raise web.HTTPForbidden(text=f"Type http://{HOST}:{port} into the address bar.")
        response = await handler(request)
        response.headers.update(_HEADERS)
        return response

    async def page(_: web.Request) -> web.FileResponse:
        return web.FileResponse(PAGE / "index.html")

    async def view(request: web.Request) -> web.Response:
        return web.json_response(visit.view(PEOPLE[request.match_info["person"] == PEOPLE[1]]))

    async def act(request: web.Request) -> web.Response:
        try:
            await asyncio.to_thread(visit.act, Act.model_validate_json(await request.read()))
        except ValidationError:
            raise web.HTTPBadRequest(
                text="Slack would not take that. It may be too long."
            ) from None
        except (ImpossibleError, TimeoutError) as error:
            raise web.HTTPConflict(text=str(error).partition("\n")[0]) from None
        return web.Response(status=204)

    app = web.Application(middlewares=[own_page_only])
    app.add_routes([web.get("/", page), web.get("/view/{person}", view), web.post("/act", act)])
    app.router.add_static("/page", PAGE)
    return app
