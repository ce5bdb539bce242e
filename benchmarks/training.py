"""Trains small periodic CNNs in PyTorch, from fixed seeds, for the benchmark of `measure`."""

import sympy as sp
import torch

from symbolic_pcnn import PeriodicCNN, Ridge

STEPS, BATCH = 1000, 256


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
