"""Slips in code that steers autograd itself. See `test_slips.py`."""

import pytest
import test_slips
from test_slips import no_kind_of_edit_breaks  # noqa: F401

from harness import cause_line

NET = """
        net = nn.Sequential(nn.Linear(2, 6), nn.Tanh(), nn.Linear(6, 1))
        x = torch.randn(5, 2)
        # %%"""
SLIPS = {
    "parameters that the first reader uses up": """
        weights = «list(net.parameters())|net.parameters()»
        slopes = torch.autograd.grad(net(x).square().sum(), weights, create_graph=True)
        curves = torch.autograd.grad(sum(each.sum() for each in slopes), weights)
        results = curves[0].flatten().tolist()
        """,
    "a seed with one axis too few": """
        x.requires_grad_()
        u = net(x)
        seed = torch.«ones_like(u)|ones(len(u))»
        results = torch.autograd.grad(u, x, seed)[0].flatten().tolist()
        """,
    "a function that is called, and should be handed over": """
        def energy(point):
            return net(point).sum()
        start = x[0]
        curvature = torch.autograd.functional.hessian(«energy|energy(start)», start)
        results = curvature.flatten().tolist()
        """,
    "an own Function that is built like a layer": """
        class Cube(torch.autograd.Function):
            @staticmethod
            def forward(ctx, value):
                ctx.save_for_backward(value)
                return value**3
            @staticmethod
            def backward(ctx, slope):
                return 3 * ctx.saved_tensors[0] ** 2 * slope
        results = [torch.autograd.gradcheck(«Cube.apply|Cube()», x.double().requires_grad_())]
        """,
    "a closure that returns nothing": """
        optimizer = torch.optim.LBFGS(net.parameters(), max_iter=2)
        def closure():
            optimizer.zero_grad()
            loss = net(x).square().mean()
            «loss.backward()
            return loss|loss.backward()»
        optimizer.step(closure)
        results = net(x).flatten().tolist()
        """,
    "a closure without gradients": """
        net.eval()
        optimizer = torch.optim.LBFGS([x.requires_grad_()], max_iter=2)
        «|@torch.no_grad()»
        def closure():
            optimizer.zero_grad()
            loss = net(x).square().mean()
            loss.backward()
            return loss
        optimizer.step(closure)
        results = x.flatten().tolist()
        """,
    "a penalty on the gradient, without gradients": """
        «|@torch.no_grad()»
        def penalty(points):
            slope = torch.autograd.grad(net(points).sum(), points, create_graph=True)[0]
            return slope.square().mean()
        (net(x).mean() + penalty(x.requires_grad_())).backward()
        results = net[0].weight.grad.flatten().tolist()
        """,
    "a frozen policy, whose samples are meant to be discrete": """
        actor = nn.Sequential(nn.Linear(2, 6), nn.Tanh(), nn.Linear(6, 3))
        optimizer = torch.optim.SGD(actor.parameters(), lr=0.1)
        «|actor.requires_grad_(False)»
        policy = torch.distributions.Categorical(logits=actor(x))
        loss = -policy.log_prob(policy.sample()).mean()
        loss.backward()
        optimizer.step()
        results = actor(x).flatten().tolist()
        """,
    "a computed weight, beside a list that must keep its graph": """
        def adapted(weights):
            fast = list(weights)
            slopes = torch.autograd.grad((x @ fast[0] + fast[1]).square().mean(), fast)
            fast = [each - 0.1 * slope for each, slope in zip(fast, slopes)]
            return fast
        theta = []
        w = «(torch.randn(2) * 0.2).requires_grad_()|torch.randn(2).requires_grad_() * 0.2»
        b = torch.zeros(1, requires_grad=True)
        theta += [w, b]
        optimizer = torch.optim.SGD(theta, lr=0.1)
        # %%
        sum(each.sum() for each in adapted(theta)).backward()
        results = w.grad.tolist()
        """,
    "numbers where tensors are stacked": """
        losses = []
        for row in x:
            losses.append(net(row).square().sum()«|.item()»)
        torch.stack(losses).mean().backward()
        results = net[0].weight.grad.flatten().tolist()
        """,
}


@pytest.mark.parametrize("text", SLIPS.values(), ids=SLIPS)
def test_the_first_fix_restores(book, text):
    test_slips.test_the_first_fix_computes_what_the_correct_notebook_does(book, NET + text)


def test_one_term_does_not_take_the_place_of_the_whole_loss(book):
    text = """
        class Sign(torch.autograd.Function):
            @staticmethod
            def forward(ctx, value):
                ctx.save_for_backward(value)
                return value.sign()
            @staticmethod
            def backward(ctx, slope):
                value = ctx.saved_tensors
                return slope * (value.abs() < 1)
        # %%
        fit, size = Sign.apply(net(x)).mean(), net(x).square().mean()
        total = fit + size
        total.backward()
        print(total.item())
        """
    assert cause_line(book.explain(NET + text)) == "value = ctx.saved_tensors"
