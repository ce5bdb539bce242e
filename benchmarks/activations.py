"""`measure` on one time step of six inputs, trained with each activation. Needs torch.

Batch normalization leaves large weights whose effects nearly cancel, which is the hardest kind.
"""

import time

from tables import header, row
from torch import nn
from training import RULES, train_field

from symbolic_pcnn import measure

ACTIVATIONS = nn.ReLU, nn.LeakyReLU, nn.Tanh, nn.Sigmoid, nn.ELU, nn.GELU, nn.SiLU, nn.Softplus


def seconds(activation, is_normalized):
    network = train_field("Gray-Scott", (3, 1), 24, activation, is_normalized)
    start = time.process_time()
    measure(network, *RULES["Gray-Scott"])
    return f"{time.process_time() - start:.2g} s"


def main():
    header("Gray-Scott, taps 3-1, 24 channels", *(kind.__name__ for kind in ACTIVATIONS))
    for label, is_normalized in (("Plain", False), ("With batch normalization", True)):
        row(label, *(seconds(kind, is_normalized) for kind in ACTIVATIONS))


if __name__ == "__main__":
    main()
