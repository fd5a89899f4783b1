"""Draws time against input size, both on logarithmic axes, as SVG."""

import math
from html import escape

WIDTH, HEIGHT = 760, 420
LEFT, RIGHT, TOP, BOTTOM = 70, 730, 20, 370
# Told apart with any kind of colour blindness, and by their dashes without colour.
STYLES = [("#0072b2", ""), ("#d55e00", ""), ("#009e73", "7 5"), ("#555", "2 4"), ("#999", "10 3")]


class Axis:
    def __init__(self, values, start, end):
        self.low = math.floor(math.log10(min(values)))
        self.high = max(math.log10(max(values)), self.low + 1) + 0.15
        self.start, self.end = start, end

    def ticks(self):
        return [10**power for power in range(self.low, math.floor(self.high) + 1)]

    def __call__(self, value):
        share = (math.log10(value) - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)


def text(x, y, words, anchor="middle"):
    return f'<text x="{x}" y="{y}" dy="4" text-anchor="{anchor}">{escape(words)}</text>'


def line(points, colour, width=1, dashes=""):
    path = " ".join(f"{x},{y}" for x, y in points)
    return (
        f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}"'
        f' stroke-dasharray="{dashes or "none"}"/>'
    )


def draw_chart(series, size_text, time_text):
    """`series` maps names to lists of (bytes, seconds)."""
    points = [point for one in series.values() for point in one]
    x = Axis([size for size, _ in points], LEFT, RIGHT)
    y = Axis([seconds for _, seconds in points], BOTTOM, TOP)

    parts = [f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>']
    for size in x.ticks():
        parts.append(line([(x(size), TOP), (x(size), BOTTOM)], "#e6e6e6"))
        parts.append(text(x(size), BOTTOM + 14, size_text(size)))
    for seconds in y.ticks():
        parts.append(line([(LEFT, y(seconds)), (RIGHT, y(seconds))], "#e6e6e6"))
        parts.append(text(LEFT - 8, y(seconds), time_text(seconds), "end"))
    parts.append(text((LEFT + RIGHT) / 2, BOTTOM + 36, "Input size; time is for the whole process"))

    for row, ((name, one), (colour, dashes)) in enumerate(zip(series.items(), STYLES)):
        parts.append(line([(x(size), y(seconds)) for size, seconds in one], colour, 2.5, dashes))
        legend = TOP + 14 + 17 * row
        parts.append(line([(LEFT + 12, legend), (LEFT + 46, legend)], colour, 2.5, dashes))
        parts.append(text(LEFT + 54, legend, name, "start"))

    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}"'
        ' font-family="sans-serif" font-size="13">\n' + "\n".join(parts) + "\n</svg>\n"
    )
