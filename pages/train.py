"""Train a recurrent network on sum threshold, and watch it from the inside."""

import streamlit as st

from gatelab.engine.messages import _
from gatelab.ui.live.controls import tabs
from gatelab.ui.live.html import Html, join
from gatelab.ui.live.scene import Scene
from gatelab.ui.panels.heading import heading
from gatelab.ui.panels.probes import unit_ranking
from gatelab.ui.panels.progress import progress
from gatelab.ui.panels.sum_threshold import as_csv, belt_remark, dataset, sample_tabs
from gatelab.ui.sidebar import TRAINING, Sidebar


def board(scene: Scene) -> Html:
    views = {
        **sample_tabs(scene),
        "data": (_("Dataset"), dataset),
        "units": (_("Find the unit"), unit_ranking),
    }
    return join(
        heading(scene), tabs(scene, views), progress(scene, belt_remark(scene), folds=False)
    )


sidebar = Sidebar("train")
sidebar.settings("cell", "hidden", "lr")
sidebar.settings(*TRAINING, fold=_("More settings"))
with st.sidebar.expander(_("Dataset")):
    sidebar.form(_("Generate"), "samples", "length", "features", "threshold", tab="data")
    sidebar.download(_("Download as CSV"), "sum-threshold.csv", lambda run: as_csv(run.task))
sidebar.show(board)
