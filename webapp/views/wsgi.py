"""The app for gunicorn and other WSGI servers, with its kernels ready."""

import gc

from webapp.runs.lanes import share_the_interpreter
from webapp.runs.warm import warm_kernels
from webapp.views.app import create_app

warm_kernels()
app = create_app()
share_the_interpreter()
gc.freeze()
