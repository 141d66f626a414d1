import subprocess

from gatelab import engine
from support.harness import GATELAB, ROOT


def test_train_prints_the_horizon_and_forecast_writes_a_longer_one(tmp_path):
    def gatelab(*words):
        return subprocess.check_output([*GATELAB, *words], cwd=ROOT, encoding="utf-8")

    run, table = tmp_path / "run", tmp_path / "next.csv"
    printed = gatelab("train", "forecast", "--set", "steps=5", "--set", "horizon=2", "--out", run)
    assert "2010" in printed and "2011" not in printed  # the sunspots end in 2008
    assert "2013" in gatelab("forecast", run, "--horizon", "5", "--out", table)
    assert table.read_bytes() == engine.load(run).forecast(5).as_csv()
