"""The networks that refute claims, under the names that they have in formal/Witnesses.v."""

from symbolic_pcnn import PeriodicCNN

WITNESSES = {
    "averaging_network": PeriodicCNN([(["1/2", "1/2", "1/2"], 0)], readout=[1, 0, 0]),
    "uneven_bias_network": PeriodicCNN([(["1/2", "1/2", "1/2"], [1, 0, 0])], readout=[1, 0, 0]),
    "stale_term_network": PeriodicCNN([([1, 1], 0), ([2, 1], [0, 0, 1])], readout=[1, 0, 0]),
    "second_coordinate_network": PeriodicCNN([([2, 1, 1], 0)], readout=["-1/4", "3/4", "-1/4"]),
    "tent_network": PeriodicCNN(
        [
            ([2, 1, 1], 0),
            (["3/4", "-1/4", "-1/4"], [0, 1, 1]),
            ([1, 1, 1], [0, "1/2", 1]),
        ],
        readout=[1, -2, 0],
    ),
    "wide_tent_network": PeriodicCNN(
        [
            ([1, 1, 1], [3, 3, 0, 3, 3]),
            ([1, 1, 1], [0, 0, 0, "3/2", 3]),
            ([2, -1, 1], [2, 0, 6, "-3/2", 2]),
            ([1, 1, 1], [1, -1, 0, 0, "1/2"]),
        ],
        readout=[-2, "1/2", 0, -1, 2],
    ),
    "turned_tent_network": PeriodicCNN(
        [
            ([2, 1, 1], 0),
            (["3/4", "-1/4", "-1/4"], [1, 0, 1]),
            ([1, 1, 1], [1, 0, "1/2"]),
        ],
        readout=[0, 1, -2],
    ),
    "two_directions_network": PeriodicCNN(
        [
            ([2, 2, 1], 0),
            (["2/5", "-2/5", "1/5"], [0, 1, 0, 1]),
            ([1, 1, 1], [0, "1/2", 0, "1/2"]),
        ],
        readout=[-1, 2, 0, 2],
    ),
}
