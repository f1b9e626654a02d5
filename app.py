"""The dashboard: `streamlit run app.py`."""

import streamlit as st

from geovr_ui import server, shell

app = st.App(shell.main, routes=server.ROUTES, middleware=server.MIDDLEWARE, lifespan=server.start)
