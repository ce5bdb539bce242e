"""Trains small networks in PyTorch, from fixed seeds, for the benchmark of `measure`."""

import re

import sympy as sp
import torch
from torch import nn

from symbolic_pcnn import FieldNetwork, PeriodicCNN, Ridge

STEPS, BATCH = 1000, 256
RULES = {  # A rule for each output, and an interval for each channel.
    "Lorenz 96": (["(u[1] - u[-2])*u[-1] - u[0] + 8"], [(-5, 10)]),
    "Burgers": (["u[0] - 0.2*u[0]*(u[1] - u[-1]) + 0.1*(u[1] - 2*u[0] + u[-1])"], [(-1, 1)]),
    "Gray-Scott": (
        [
            "u[0] + 0.16*(u[1] - 2*u[0] + u[-1]) - u[0]*v[0]**2 + 0.035*(1 - u[0])",
            "v[0] + 0.08*(v[1] - 2*v[0] + v[-1]) + u[0]*v[0]**2 - 0.1*v[0]",
        ],
        [(0, 1), (0, 0.5)],
    ),
    "Fisher": (
        ["0.2*(u[0,0] + u[1,0] + u[-1,0] + u[0,1] + u[0,-1]) + 0.5*u[0,0]*(1 - u[0,0])"],
        [(0, 1)],
    ),
}


def train(target: Ridge, depth: int, seed: int = 0) -> PeriodicCNN:
    """Adam on the mean square error over the unit cube, with a bias for each cell."""
    d = target.dimension
    s = max(2, (d + 1) // 2)  # The least for which form (5) ties no biases.
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    taps = 0.12 * torch.randn(depth, s + 1)
    taps[:, 0] += 1  # Near the identity, or few cells of a deep network stay alive.
    shifts = torch.stack([torch.eye(d).roll(k, 1) for k in range(s + 1)])
    h, biases = torch.rand(BATCH, d), torch.zeros(depth, d)
    for j, matrix in enumerate(torch.tensordot(taps, shifts, 1)):
        # Each ReLU starts by cutting off a few points, or the network would stay affine.
        biases[j] = (h @ matrix).quantile(1 / depth, dim=0)
        h = (h @ matrix - biases[j]).relu()
    readout = 0.1 * torch.randn(d)
    weights = [part.requires_grad_() for part in (taps, biases, readout)]
    function = sp.lambdify(sp.symbols(f"x1:{d + 1}", real=True), target.as_expr())
    optimizer = torch.optim.Adam(weights, 0.01)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, STEPS)
    for _ in range(STEPS):
        h = torch.rand(BATCH, d)
        wanted = torch.as_tensor(function(*h.numpy().T))
        for matrix, bias in zip(torch.tensordot(taps, shifts, 1), biases, strict=True):
            h = torch.addmm(bias, h, matrix, beta=-1).relu()
        optimizer.zero_grad()
        (h @ readout - wanted).square().mean().backward()
        torch.nn.utils.clip_grad_norm_(weights, 1)
        optimizer.step()
        schedule.step()
    return PeriodicCNN(zip(taps.tolist(), biases.tolist(), strict=True), readout.tolist(), s)


def train_plain(width: int) -> PeriodicCNN:
    """Four of PyTorch's own layers of three taps, from the identity, on sin(2 (x2 - x3))."""
    torch.manual_seed(0)
    layers = []
    for _ in range(4):
        layers += [conv := nn.Conv1d(1, 1, 3, padding="same", padding_mode="circular"), nn.ReLU()]
        nn.init.dirac_(conv.weight)
        nn.init.zeros_(conv.bias)
    module = nn.Sequential(*layers, nn.Flatten(), nn.Linear(width, 1, bias=False))
    optimizer = torch.optim.Adam(module.parameters(), 0.02)
    for _ in range(300):
        x = torch.rand(128, 1, width)
        optimizer.zero_grad()
        (module(x) - torch.sin(2 * (x[..., 1] - x[..., 2]))).square().mean().backward()
        optimizer.step()
    return PeriodicCNN.from_torch(module, width)


def train_field(
    name: str, taps: tuple[int, ...], channels: int, activation=nn.ReLU, is_normalized=False
) -> FieldNetwork:
    """Hidden layers and a last one of one tap, on uniform samples of the rule's box."""
    rules, box = RULES[name]
    grid = (5, 5) if "," in rules[0] else (16,)
    convolution, norm = (getattr(nn, f"{kind}{len(grid)}d") for kind in ("Conv", "BatchNorm"))
    torch.manual_seed(0)
    layers, before = [], len(box)
    for size in taps:
        layers += [convolution(before, channels, size, padding="same", padding_mode="circular")]
        layers, before = [*layers, *[norm(channels)] * is_normalized, activation()], channels
    module = nn.Sequential(*layers, convolution(channels, len(rules), 1))
    names = sorted({name for rule in rules for name in re.findall(r"[uv]\[.*?\]", rule)})
    plain = [re.sub(r"[uv]\[.*?\]", lambda m: f"n{names.index(m[0])}", rule) for rule in rules]
    function = sp.lambdify(sp.symbols(f"n:{len(names)}"), list(map(sp.S, plain)))
    shifts = [[-int(k) for k in name[2:-1].split(",")] for name in names]
    optimizer = torch.optim.Adam(module.parameters(), 0.01)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, STEPS)
    for _ in range(STEPS):
        x = torch.stack([torch.empty(16, *grid).uniform_(*side) for side in box], 1)
        axes, pairs = list(range(1, len(grid) + 1)), zip(names, shifts, strict=True)
        wanted = function(*(x[:, "uv".index(n[0])].roll(shift, axes) for n, shift in pairs))
        optimizer.zero_grad()
        (module(x) - torch.stack(wanted, 1)).square().mean().backward()
        optimizer.step()
        schedule.step()
    return FieldNetwork.from_torch(module.eval(), (len(box), *grid))
