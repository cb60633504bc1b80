import re
from pathlib import Path

import nbclient
import nbformat

ROOT = Path(__file__).parents[2]


def test_the_notebook_runs_draws_and_finds_that_rhombs_live_longer():
    notebook = nbformat.read(ROOT / "examples/penrose.ipynb", as_version=4)
    nbclient.execute(notebook, extra_arguments=["--HistoryManager.enabled=False"])
    outputs = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output for output in outputs) >= 5
    kites, rhombs = re.findall(r"mean lifetime ([\d.]+)", "".join(output.get("text/plain", "") for output in outputs))
    assert float(kites) < 80 < 100 < float(rhombs)


def test_the_manuals_examples_run():
    for example in re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8")):
        exec(example, {})
    assert {"ash.svg", "study.html"} <= {path.name for path in Path().iterdir()}
