"""The application factory."""

from collections.abc import Iterable

from flask import Flask

from tilescope import limits
from tilescope.host import IS_INSTALLED
from tilescope.jobs.pool import Pool
from tilescope.solvers.optimal import Solver
from tilescope.views import api
from tilescope.views.checker import check, watch
from tilescope.views.common import assets, failures, markup
from tilescope.views.common.assets import STATIC
from tilescope.views.course import exercise, experiment, grading, heuristics, homework, lab
from tilescope.views.export import export
from tilescope.views.guide import lessons
from tilescope.views.guide import pages as guide
from tilescope.views.home import form
from tilescope.views.player import compare, picture, search, solution
from tilescope.views.serving import compression, downloads, guards

_PAGES = (
    form,
    search,
    picture,
    solution,
    compare,
    check,
    watch,
    grading,
    heuristics,
    exercise,
    homework,
    lab,
    experiment,
    export,
    guide,
    lessons,
    api,
)


def create_app(hosts: Iterable[str] = (), pool: Pool | None = None) -> Flask:
    app = Flask("tilescope", static_folder=STATIC, static_url_path="/static")
    app.config.update(
        DEBUG=False,
        MAX_CONTENT_LENGTH=limits.REQUEST_BODY.most,
        MAX_FORM_PARTS=2 * limits.CLASS_FILES.most,
        MAX_FORM_MEMORY_SIZE=limits.REQUEST_BODY.most,
        SEND_FILE_MAX_AGE_DEFAULT=assets.KEPT_SECONDS,
    )
    app.json.sort_keys = False  # type: ignore[attr-defined]
    pool = pool or Pool()
    app.extensions["tilescope"] = pool, Solver()
    guards.install(app, hosts)
    app.jinja_env = markup.templates()  # type: ignore[assignment]
    if IS_INSTALLED:  # A browser has one visitor, who would only wait for these.
        markup.compile_templates()
        # Flask runs the last of these hooks first, so a refused download still gets the guards' headers.
        downloads.install(app, pool.slots)
    assets.install(app)
    compression.install(app)
    failures.install(app)
    for module in _PAGES:
        app.register_blueprint(module.routes)
    return app
