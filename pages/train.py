"""Train a recurrent network on sum threshold, and watch it from the inside."""

import streamlit as st

from gatelab.engine.messages import _
from gatelab.ui.boards.train import board
from gatelab.ui.panels.sum_threshold import as_csv
from gatelab.ui.sidebar import TRAINING, File, Sidebar

sidebar = Sidebar("train")
sidebar.settings("cell", "hidden", "lr")
sidebar.settings(*TRAINING, fold=_("More settings"))
with st.sidebar.expander(_("Dataset")):
    csv = File(_("Download as CSV"), "sum-threshold.csv", lambda run: as_csv(run.task))
    sidebar.form(_("Generate"), "samples", "length", "features", "threshold", tab="data", file=csv)
sidebar.show(board)
