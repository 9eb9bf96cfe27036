"""One browser and one JupyterLab serve every browser test."""

import pytest

from harness import find_chromium, open_browser, open_lab


@pytest.fixture(scope="session")
def browser():
    if find_chromium() is None:
        pytest.skip("Chromium is not on PATH. Install it, or set CHROMIUM to Chrome's path.")
    with open_browser() as browser:
        yield browser


@pytest.fixture(scope="session")
def shared_lab(browser, pytestconfig):
    with open_lab(browser, subshells=pytestconfig.getoption("subshells")) as lab:
        yield lab


@pytest.fixture
def lab(shared_lab):
    """The shared JupyterLab. Notebooks that a test opens are closed after it."""
    already_open = set(shared_lab.notebooks)
    yield shared_lab
    for notebook in set(shared_lab.notebooks) - already_open:
        notebook.close()


@pytest.fixture(scope="module")
def open_sandbox(shared_lab):
    """Open a notebook for a whole module: run `setup`, then a first cell that shows `box`."""
    opened = []

    def open_notebook(setup, *cells, **view):
        opened.append(notebook := shared_lab.open_cells(*cells, **view))
        notebook.execute(setup)
        notebook.run_cell(0)
        notebook.wait_until("box.stage.clock.connected")
        return notebook

    yield open_notebook
    for notebook in opened:
        notebook.close()
