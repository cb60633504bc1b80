import re
from pathlib import Path

import nbclient
import nbformat

ROOT = Path(__file__).parents[2]


def outputs_of(name):
    notebook = nbformat.read(ROOT / "examples" / name, as_version=4)
    nbclient.execute(notebook, extra_arguments=["--HistoryManager.enabled=False"])
    return [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]


def test_the_first_notebook_draws_and_finds_that_rhombs_live_longer():
    outputs = outputs_of("penrose.ipynb")
    assert sum("image/png" in output for output in outputs) >= 5
    kites, rhombs = re.findall(r"mean lifetime ([\d.]+)", "".join(output.get("text/plain", "") for output in outputs))
    assert float(kites) < 80 < 100 < float(rhombs)


def test_the_papers_notebook_makes_its_figures_and_its_table():
    outputs = outputs_of("paper.ipynb")
    lifetimes, activity, _ = (output["image/svg+xml"] for output in outputs if "image/svg+xml" in output)
    for plot, title in [(lifetimes, "Lifetime against density"), (activity, "Activity against time")]:
        assert all(text in plot for text in [title, "kite-dart", "rhomb", "ammann-beenker", "hat", "spectre"])
    table = next(output["text/html"] for output in outputs if "text/html" in output)
    bat = next(row for row in table.split("<tr>") if "kd-p4-14-6" in row)
    assert (bat.count("image/svg+xml"), bat.count("image/png")) == (1, 3)
    assert Path("lifetime.pdf").read_bytes().startswith(b"%PDF")


def prose_of(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_of_the_manual_leads_to_a_file_and_a_heading():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.relative_to(ROOT)}: {path}#{anchor}")
    assert broken == []


def test_the_manuals_examples_run():
    for example in re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8")):
        exec(example, {})
    assert {"ash.svg", "study.html"} <= {path.name for path in Path().iterdir()}
