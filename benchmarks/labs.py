"""Time from a key press on a slider to changed pixels, in JupyterLab and Chromium.

The same scene, a logistic regression refitted to 200 points, is shown by a lab and by
`ipywidgets.interact` with a new matplotlib figure. Their turns alternate. A lab draws the two
neighbours of a resting slider in advance, so a jump, which it cannot foresee, is timed too.
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import nbformat
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from jupyter_driver import jupyter_lab, run_all

MOVES = 30
SETUP = """
import ipywidgets, matplotlib.pyplot as plt, numpy as np
from coursekit import LogisticRegression
from coursekit.labs import Lab, Panel, Points, Scene, boundary, regions, slider
from coursekit.plots.render import draw_panel, legend_below

noise, y = np.random.default_rng(0).normal(size=(200, 2)), np.arange(200) % 2
axes = Panel((-4, 6), (-4, 4), "x₁", "x₂")

def refit(shift):
    X = noise + np.outer(y, [shift, 1])
    theta = LogisticRegression().fit(X, y).theta_
    return axes.showing(*regions(axes, theta), boundary(axes, theta), Points(X, y, ("no", "yes")))

def new_figure(shift):
    figure, plot = plt.subplots(figsize=(7, 3.6), layout="constrained")
    draw_panel(plot, refit(shift))
    legend_below(figure)
    plt.show()
"""
LAB = """
controls = {"shift": slider("shift", 0, 3, 0.5, 0.05)}
Lab("benchmark", lambda state: Scene([refit(state["shift"])], ""), controls=controls)
"""
INTERACT = "ipywidgets.interact(new_figure, shift=ipywidgets.FloatSlider(0.5, max=3, step=0.05));"

# Resolves, in milliseconds since the next key press, at the first frame with a new picture.
WATCH = """root => {
    const look = () => {
        const [canvas, image] = [root.querySelector("canvas"), root.querySelector("img")];
        if (!canvas) return image?.complete ? image.src : null;
        const pen = canvas.getContext("2d");
        return pen.getImageData(0, canvas.height >> 1, canvas.width, 2).data.join();
    };
    const before = look();
    window.latency = new Promise(resolve => addEventListener("keydown", ({timeStamp}) => {
        const poll = () => (look() ?? before) === before
            ? requestAnimationFrame(poll) : resolve(performance.now() - timeStamp);
        requestAnimationFrame(poll);
    }, {capture: true, once: true}));
}"""


def main():
    with tempfile.TemporaryDirectory() as folder:
        cells = [nbformat.v4.new_code_cell(code.strip()) for code in (SETUP, LAB, INTERACT)]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        notebook = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
        nbformat.write(notebook, Path(folder, "labs.ipynb"))
        with (
            jupyter_lab(folder, ("coursekit", "lab", folder)) as url,
            sync_playwright() as playwright,
        ):
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1280, "height": 1300})
            page.goto(url("lab/tree/labs.ipynb"))
            run_all(page)
            page.locator(".widget-interact img").wait_for()
            page.wait_for_timeout(3000)
            peer = (".widget-interact", "ArrowRight")
            times = [[], [], []]
            for move in range(MOVES):
                jump = (".ck-lab", "Home" if move % 2 else "End")
                step = (".ck-lab", "ArrowRight" if move % 2 == 0 else "ArrowLeft")
                for (selector, key), measured in zip([step, jump, peer], times, strict=True):
                    root = page.locator(selector)
                    root.get_by_role("slider").focus()
                    page.wait_for_timeout(200)
                    root.evaluate(WATCH)
                    page.keyboard.press(key)
                    measured.append(page.evaluate("latency"))
                    page.wait_for_timeout(200)
    step, jump, interact = map(statistics.median, times)
    print(f"`interact` and a new figure: {interact:.0f} ms")
    for name, lab in [("one step", step), ("a jump", jump)]:
        print(f"lab, {name}: {lab:.0f} ms, {interact / lab:.1f}× faster")


if __name__ == "__main__":
    main()
