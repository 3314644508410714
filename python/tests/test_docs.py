"""The examples of the manual, the docstrings and the notebook."""

import doctest
import re
from collections.abc import Mapping
from pathlib import Path

import icepool
import nbformat
import pytest
from nbclient import NotebookClient

import astragal

ROOT = Path(__file__).parents[2]


def notebook():
    return nbformat.read(ROOT / "python" / "tour.ipynb", as_version=4)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manual(page):
    blocks = re.findall(r"```pycon\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page, page, 0)
    results = doctest.DocTestRunner().run(examples)
    assert results.attempted > 0
    assert results.failed == 0


@pytest.mark.parametrize("module", [astragal, astragal._die, astragal._program])
def test_the_docstrings(module):
    results = doctest.testmod(module)
    assert results.attempted > 0
    assert results.failed == 0


@pytest.mark.filterwarnings("ignore")
def test_the_notebook_runs_and_draws():
    cells = NotebookClient(notebook()).execute().cells
    shown = [output.data for cell in cells for output in cell.get("outputs", [])]
    assert sum("<svg" in data.get("text/html", "") for data in shown) == 3
    assert sum("image/svg+xml" in data for data in shown) == 1


@pytest.mark.parametrize(
    ("theirs", "ours"), re.findall(r"\| `(.*)` \| `(.*)` \|", notebook().cells[-1].source)
)
def test_a_row_beside_icepool_gives_what_icepool_does(theirs, ours):
    expected = eval(theirs, {"icepool": icepool, "d": icepool.d, "Die": icepool.Die})
    found = eval(ours, {"astragal": astragal, "d": astragal.d, "Die": astragal.Die})
    if isinstance(expected, Mapping):
        expected = dict(zip(expected.outcomes(), expected.probabilities(), strict=True))
        found = dict(found.odds())
    assert found == expected
