"""A small panel as SVG, where there is neither matplotlib nor a live canvas."""

from html import escape
from typing import Any

import numpy as np

from coursekit.language import translated
from coursekit.plots.scene import Dots, Line, Panel, Points, Text
from coursekit.plots.style import CLASS_COLORS, CLASS_GLYPHS, COLORS

WIDTH, HEIGHT, LEFT, TOP = 270, 170, 52, 10
_DASHES = {"solid": "none", "dashed": "7 4", "dotted": "2 3"}
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


def as_svg(panel: Panel, alt: str) -> str:
    """It draws Line, Dots, Points and Text, which must lie inside the axes. Print may be grey, so
    tell lines apart by their dashes. With no ticks given, each whole number has one.
    """
    low, span = np.array([panel.xlim[0], panel.ylim[0]]), np.ptp([panel.xlim, panel.ylim], axis=1)
    width, height = WIDTH * span / span.max() if panel.equal else (WIDTH, HEIGHT)
    bottom = TOP + height

    def place(xy: Any) -> Any:
        return ((np.reshape(xy, (-1, 2)) - low) / span * [width, -height] + [LEFT, bottom]).round(1)

    parts = []
    for x, label in _ticks(panel.xticks, panel.xlim).items():
        rule = place([[x, panel.ylim[0]], [x, panel.ylim[1]]])
        parts += [_line(rule, Line((), "faint", width=1)), _text(rule[0, 0], bottom + 12, label)]
    for y, label in _ticks(panel.yticks, panel.ylim).items():
        rule = place([[panel.xlim[0], y], [panel.xlim[1], y]])
        parts += [
            _line(rule, Line((), "faint", width=1)),
            _text(LEFT - 5, rule[0, 1], label, "end"),
        ]
    parts.append(_text(LEFT + width / 2, bottom + 30, panel.xlabel))
    parts.append(f'<g transform="rotate(-90)">{_text(-TOP - height / 2, 10, panel.ylabel)}</g>')
    foot = bottom + 30
    for mark in panel.marks:
        match mark:
            case Line():
                parts.append(_line(place(mark.xy), mark))
                if mark.label:
                    foot += 18
                    parts.append(_line([[LEFT, foot], [LEFT + 28, foot]], mark))
                    parts.append(_text(LEFT + 34, foot, mark.label, "start"))
            case Text():
                x, y = place(mark.xy)[0]
                parts.append(_text(x, y, mark.text, _ANCHORS[mark.align], mark.color))
            case Dots():
                parts += (_text(x, y, "●", color=mark.color) for x, y in place(mark.xy))
            case Points():
                for (x, y), c in zip(place(mark.xy), np.maximum(mark.classes, 0), strict=True):
                    parts.append(_text(x, y, CLASS_GLYPHS[c], color=CLASS_COLORS[c]))
            case _:
                raise ValueError("A question's picture can hold Line, Dots, Points and Text.")
    size = f'width="{LEFT + width + 18:.0f}" viewBox="0 0 {LEFT + width + 18:.0f} {foot + 12:.0f}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{escape(alt)}" {size} '
        'font-size="13" font-family="sans-serif" style="max-width:100%;background:white">'
        f"{''.join(parts)}</svg>"
    )


def _ticks(given: Any, limits: tuple[float, float]) -> Any:
    whole = range(int(np.ceil(limits[0])), int(limits[1] // 1) + 1)
    return {x: str(x).replace("-", "−") for x in whole} if given is None else given


def _line(xy: Any, look: Line) -> str:
    points = " ".join(f"{x:g},{y:g}" for x, y in xy)
    return (
        f'<polyline points="{points}" fill="none" stroke="{COLORS[look.color]}" '
        f'stroke-width="{look.width:g}" stroke-dasharray="{_DASHES[look.dash]}"/>'
    )


def _text(x: float, y: float, text: str, anchor: str = "middle", color: str = "ink") -> str:
    return (
        f'<text x="{x:g}" y="{y:g}" dy="0.33em" text-anchor="{anchor}" fill="{COLORS[color]}">'
        f"{escape(translated(text))}</text>"
    )
