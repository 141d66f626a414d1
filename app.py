"""Start with `gatelab`, or with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware

from gatelab.ui.lessons.phones import JoinPage, screen
from gatelab.ui.server.downloads import download
from gatelab.ui.server.frames import frame
from gatelab.ui.server.gateway import Gateway, lifespan, plotly_js
from gatelab.ui.server.proxies import BehindProxy

routes = {"frame": frame, "download": download, "plotly.js": plotly_js, "class": screen}
middleware = [Middleware(BehindProxy), Middleware(Gateway, routes=routes), Middleware(JoinPage)]
app = st.App(Path(__file__).parent / "ui" / "main.py", lifespan=lifespan, middleware=middleware)
