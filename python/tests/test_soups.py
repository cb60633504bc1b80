import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import quasilife as ql


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"density": np.arange(0.1, 0.35, 0.1), "tiles": [50, 1e2]}, "--density 0.1..0.3:0.1 --tiles 50,100"),
        ({"density": np.linspace(0, 1, 4), "tiles": 20}, "--density 0,0.333333333,0.666666667,1 --tiles 20"),
        ({"tiling": "square", "box": (8, 6), "torus": True, "seed": 7}, "--tiling square --box 8x6 --torus --seed 7"),
        (
            {
                "tiling": ["p3"],
                "rule": "B3/S23,B2/S",
                "neighbourhood": "edge",
                "bounded": True,
                "offsets": 0.4,
                "tiles": 40,
            },
            "--tiling p3 --rule B3/S23,B2/S --neighbourhood edge --bounded --offsets 2/5 --tiles 40",
        ),
        (
            {
                "symmetry": "mirror",
                "max_generations": 30,
                "max_reach": 2000,
                "first": "1e6",
                "density": np.float32(0.3),
            },
            "--symmetry mirror --max-generations 30 --max-reach 2000 --first 1e6 --density 0.3",
        ),
    ],
)
def test_options_mean_what_the_commands_flags_do(command, options, flags):
    assert ql.soups(soups=100, **options).json() == command(f"soup --soups 100 --json {flags}")


def test_rows_make_the_frame_that_the_csv_does():
    results = ql.soups(soups=600, first=100, tiles=100, max_generations=40, rows=True, csv="soups.csv")
    frame = pd.DataFrame(results.rows)
    pd.testing.assert_frame_equal(frame, pd.read_csv("soups.csv", dtype={"region": str}))
    summary = pd.DataFrame(results.summary)
    assert frame.lifetime.isna().sum() == summary.unsettled.sum() > 0
    assert list(frame.groupby("tiling").lifetime.mean()) == pytest.approx(list(summary.lifetime_mean))


def test_every_census_counts_the_same_objects():
    results = ql.soups("rhomb", soups=300)
    totals = {pd.DataFrame(results.census(by))["count"].sum() for by in ("code", "class", "form")}
    assert totals == {sum(row["count"] for row in results.settings[0]["objects"])}


def test_a_store_is_extended_merged_and_opened():
    study = {"tiles": 100, "tiling": "rhomb"}
    whole = ql.soups(soups=900, rows=True, **study)
    ql.soups(soups=300, db="a.db", **study)
    assert list(ql.soups(soups=600, db="a.db", rows=True, **study).rows["id"]) == list(whole.rows["id"][:600])
    ql.soups(soups=300, first=600, db=Path("b.db"), **study)
    ql.merge(["a.db", "b.db"], "both.db")
    assert ql.open_store("both.db").json() == pickle.loads(pickle.dumps(whole)).json()
    with pytest.warns(UserWarning, match="more soups than were asked for"):
        ql.soups(soups=10, db="both.db", **study)


def test_the_page_its_plots_and_the_novelties_are_the_commands(command):
    results = ql.soups("square", symmetry="D8_1", seed=77, soups=3000, tiles=401, db="a.db", report="ours.html")
    command("report a.db -o theirs.html --plots plots")
    assert Path("ours.html").read_bytes() == Path("theirs.html").read_bytes()
    plots = {path.stem: path.read_text(encoding="utf-8") for path in Path("plots").glob("*.svg")}
    assert {name: plot._repr_svg_() for name, plot in results.plots().items()} == plots != {}
    assert results.novelties() == json.loads(command("report a.db --new --json"))["objects"] != []


def test_a_time_limit_ends_an_endless_study():
    assert not ql.soups(time="50ms").finished


def test_no_file_takes_the_place_of_the_store():
    results = ql.soups(soups=10, db="a.json")
    with pytest.raises(ValueError, match="that is the store"):
        results.save("a.json")
    with pytest.raises(ValueError, match="different files"):
        ql.soups(soups=10, db="a.json", csv="./a.json")
    assert ql.open_store("a.json").json() == results.json()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"density": 35}, "density: a density is from 0 to 1"),
        ({"density": []}, "a sweep needs"),
        ({"tiling": "hexagon"}, "hexagon"),
        ({"soups": 0}, "at least one soup"),
        ({"soups": -5}, "soups: "),
        ({"soups": 2**64 - 1, "first": 5}, "numbered below"),
        ({"soups": 1e9, "rows": True}, "write more with csv"),
        ({"box": 16}, "a width and a height"),
        ({"box": "8x8", "tiles": 64}, "not both"),
        ({"report": "a.pdf"}, "must end in .html"),
        ({"report": "absent/a.html"}, "no such folder"),
        ({"threads": 0}, "threads: "),
        ({"time": "soon"}, "time: "),
        ({"time": float("nan")}, "time: "),
        ({"time": 1, "rows": True}, "they need soups"),
    ],
)
def test_a_bad_option_is_named_before_a_store_is_made(options, message):
    with pytest.raises(ValueError, match=message):
        ql.soups(db="a.db", **options)
    assert list(Path().iterdir()) == []


def test_few_sites_are_noted_and_can_be_made_many():
    assert "There are few sites" in repr(ql.soups("rhomb", tiles=20, soups=300))
    assert ql.soups("rhomb", tiles=20, soups=300, sites=32).notes == []


def test_novelties_warn_when_no_soup_could_be_checked():
    with pytest.warns(UserWarning, match="Nothing was checked"):
        assert ql.soups("rhomb", tiles=20, soups=9, rule="HighLife").novelties() == []


def test_rows_do_not_overwrite_the_rule(tmp_path):
    (tmp_path / "w.rule").write_text("1 -> 1")
    with pytest.raises(ValueError, match="that is the rule"):
        ql.soups(soups=1, rule=tmp_path / "w.rule", csv="w.rule")
