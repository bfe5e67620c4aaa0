# %%
import numpy as np
import torch

# %% stand-in
xy = np.random.rand(7, 2).astype("float32") * 20
wh = np.random.rand(7, 2).astype("float32") * 20 + 10
class_scores = torch.rand(7, 3)

# %%
corner = torch.from_numpy(xy)
size = torch.from_numpy(wh)
print(size.mean())

# %%
boxes = torch.cat([corner, corner + size], dim=1)
print(boxes[0])

# %%
conf = class_scores.max(dim=1).values
print(conf)

# %%
order = conf.argsort(descending=True)
print(order.tolist())

# %%
boxes = boxes[order]
area = (boxes[:, 2:] - boxes[:, :2]).prod(1)
print(area)

# %%
lt = torch.maximum(boxes[:, None, :2], boxes[:, :2])
rb = torch.minimum(boxes[:, None, 2:], boxes[:, 2:])
inter = (rb - lt).relu().prod(2)
print(inter[0])

# %%
iou = inter / (area[:, None] + area - inter)
dropped = (iou.triu(1) > 0.4).any(0)
print(iou[0])

# %%
keep = ~dropped & (area > 150)
if keep.any():
    print(boxes[keep])

# %%
scale = torch.tensor([0.5, 0.25]).repeat(2)
print(scale)

# %%
print(boxes[keep] * scale)
