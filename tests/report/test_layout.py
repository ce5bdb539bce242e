"""The graph's layout, on arbitrary graphs."""

from itertools import combinations, pairwise

from hypothesis import given
from hypothesis import strategies as st

from symbolic_pcnn.report.html.layout import BOX_HEIGHT, lay_out

NAMES = "abcdefghij"
WIDTHS = {name: 60 + 17 * n for n, name in enumerate(NAMES)}
edges = st.lists(st.tuples(*[st.sampled_from(NAMES)] * 2), max_size=20)


@given(edges)
def test_boxes_stay_apart_and_inside_the_frame_even_with_cycles(edges):
    layout = lay_out(WIDTHS, edges)
    assert sorted(layout.boxes) == sorted(NAMES)
    for name, (x, y, width) in layout.boxes.items():
        assert width >= WIDTHS[name] and 0 <= x <= layout.width - width
        assert -1e-6 <= y - BOX_HEIGHT / 2 <= layout.height - BOX_HEIGHT + 1e-6
    for (x, y, width), (u, v, other) in combinations(layout.boxes.values(), 2):
        assert x + width < u or u + other < x or abs(y - v) > BOX_HEIGHT


@given(edges)
def test_without_cycles_every_arrow_runs_right_and_passes_no_box(edges):
    forward = {(a, b) for a, b in edges if a < b}
    layout = lay_out(WIDTHS, sorted(forward))
    assert set(layout.routes) == forward
    for (source, target), route in layout.routes.items():
        x, y, width = layout.boxes[source]
        assert (route[0], route[-1]) == ((x + width, y), layout.boxes[target][:2])
        for (x0, y0), (x1, y1) in pairwise(route):
            assert x0 <= x1
            for x, y, width in layout.boxes.values():
                is_clear = min(y0, y1) > y + BOX_HEIGHT / 2 or max(y0, y1) < y - BOX_HEIGHT / 2
                assert is_clear or x1 <= x or x0 >= x + width
