"""Half an hour of a running sandbox under random changes, then 100 re-runs of its cell.

Memory is compared between the middle and the end of each part, by when caches and trails are full.
JupyterLab itself keeps something of every widget that it has shown, so the growth for each re-run
is also set beside that of a like number of plain ipywidgets, closed in the usual way.
"""

import random
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import psutil
from timing import show, within

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from harness import open_lab

MINUTES = 30
RERUNS = 100
FLAT = 1.1
MEGABYTE = 1e6
READ_EVERY = 5
PLAIN_CELL = """\
import ipywidgets as w
w.Widget.close_all()
buttons = w.HBox([w.Button() for _ in range(14)])
sliders = [w.HBox([w.Text(), w.IntSlider()]) for _ in range(4)]
menus = [w.Dropdown(options="abcdefgh") for _ in range(3)]
notes = [w.Box([w.HTML("note")]) for _ in range(9)]
w.VBox([buttons, *sliders, *menus, *notes, w.Checkbox()])"""


def allocated(process: psutil.Process) -> int:
    """Resident bytes without those of files, which Linux may drop at will and so hide a leak."""
    memory = process.memory_info()
    return memory.rss - memory.shared


class Meter:
    def __init__(self, lab, notebook) -> None:
        self.notebook = notebook
        self.kernel = psutil.Process(notebook.evaluate("__import__('os').getpid()"))
        self.server = psutil.Process(lab.server.process.pid)
        self.devtools = notebook.page.context.new_cdp_session(notebook.page)

    def megabytes(self) -> dict[str, float]:
        self.devtools.send("HeapProfiler.collectGarbage")
        page = self.devtools.send("Runtime.getHeapUsage")
        return {
            "kernel": allocated(self.kernel) / MEGABYTE,
            "server": allocated(self.server) / MEGABYTE,
            "page": sum(size for name, size in page.items() if name != "totalSize") / MEGABYTE,
        }


def meddle(notebook, dice: random.Random) -> None:
    """Do one thing that a student might."""
    page, action = notebook.page, dice.random()
    if action < 0.5:
        dice.choice(page.get_by_role("slider").all()[:4]).press(
            dice.choice(["ArrowLeft", "ArrowRight"])
        )
    elif action < 0.75:
        menu = page.get_by_label("Integrator" if action < 0.68 else "Scene", exact=True)
        menu.select_option(index=dice.randrange(menu.locator("option").count()))
    elif action < 0.85:
        page.get_by_role("button", name=dice.choice(["Reset", "Fit"])).first.click()
    else:
        overlays = dice.sample(["velocity", "force", "conic", "areas", "contours", "sheet"], 2)
        notebook.execute(f"box.overlays = {overlays[: dice.randrange(3)]}")
    notebook.execute("box.running = True")  # a change may have ended in an error, which pauses


def rerun(meter: Meter, times: int, wait: Callable[[], None]) -> list[dict[str, float]]:
    readings = []
    for count in range(times):
        meter.notebook.run_cell(0)
        wait()
        if count % READ_EVERY == 0:
            readings.append(meter.megabytes())
            print(f"re-run {count}", readings[-1], file=sys.stderr)
    return readings


def slope(readings: list[dict[str, float]], place: str) -> float:
    """Megabytes for each re-run, leaving out the first quarter."""
    sizes = [reading[place] for reading in readings[len(readings) // 4 :]]
    return statistics.linear_regression(range(len(sizes)), sizes).slope / READ_EVERY


def growth(part: str, readings: list[dict[str, float]]) -> list[dict]:
    quarter = max(1, len(readings) // 4)
    rows = []
    for place in readings[0]:
        sizes = [reading[place] for reading in readings]
        middle, end = (
            statistics.median(part) for part in (sizes[quarter : 2 * quarter], sizes[-quarter:])
        )
        rows.append(
            within(f"{part}, {place}: last quarter; second quarter", end, middle, "MB", FLAT)
        )
    return rows


def measure(minutes: float = MINUTES, reruns: int = RERUNS) -> list[dict]:
    dice, running = random.Random(0), []
    with open_lab() as lab:
        notebook = lab.open_cells("import gravlab as gl\nbox = gl.Sandbox()\nbox")
        notebook.run_all()
        notebook.wait_for_motion()
        meter, began = Meter(lab, notebook), time.monotonic()
        while (elapsed := time.monotonic() - began) < 60 * minutes:
            meddle(notebook, dice)
            time.sleep(1)
            if elapsed > 20 * len(running):
                running.append(meter.megabytes())
                print(f"{elapsed:.0f} s", running[-1], file=sys.stderr)
        rerunning = rerun(meter, reruns, notebook.wait_for_motion)
        if notebook.errors:
            raise RuntimeError(notebook.errors)
        notebook.close()
        notebook = lab.open_cells(PLAIN_CELL)
        notebook.run_all()
        plain = rerun(
            Meter(lab, notebook), reruns, notebook.page.locator(".widget-checkbox").last.wait_for
        )
    rows = growth(f"{minutes:g} minutes running", running) + growth(f"{reruns} re-runs", rerunning)
    for place in ("kernel", "page"):
        work = f"Growth for each re-run, {place}: sandbox; plain ipywidgets"
        rows.append(within(work, slope(rerunning, place), slope(plain, place), "MB", 1))
    return rows


if __name__ == "__main__":
    show(measure(*(int(argument) for argument in sys.argv[1:])))
