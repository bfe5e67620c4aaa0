"""More slips that people make, as edits. Each yields a node to replace, and its new text."""

import ast
import re


def rule(name, kind, *pairs):
    """An operator that rewrites the nodes of one kind whose text matches a pattern."""

    def operator(node, scope):
        if isinstance(node, kind):
            text = ast.unparse(node)
            for pattern, new in pairs:
                if match := re.fullmatch(pattern, text):
                    yield node, match.expand(new)

    operator.__name__ = name
    return operator


def forward_misspelt(node, scope):
    if isinstance(node, ast.FunctionDef) and node.name == "forward" and len(node.body) < 4:
        word = ast.Name("forward")
        word.lineno = word.end_lineno = node.lineno
        word.col_offset, word.end_col_offset = node.col_offset + 4, node.col_offset + 11
        yield word, "foward"


def return_forgotten(node, scope):
    if isinstance(node, ast.Return) and isinstance(node.value, ast.Call | ast.BinOp):
        yield node, ast.unparse(node.value)


def too_few_outputs(node, scope):
    if isinstance(node, ast.Call) and re.fullmatch(r"nn\.(Linear|Conv2d)", ast.unparse(node.func)):
        if re.search("class|vocab|action|tags", ast.unparse(node.args[1]).lower()):
            yield node.args[1], "1"


def loader_bypassed(node, scope):
    if isinstance(node, ast.For) and re.fullmatch(r"\w*(loader|dl)", ast.unparse(node.iter)):
        yield node.iter, ast.unparse(node.iter) + ".dataset"


def unpacked_out_of_order(node, scope):
    if isinstance(node, ast.Tuple) and isinstance(node.ctx, ast.Store):
        first, second, *rest = map(ast.unparse, node.elts)
        yield node, ", ".join([second, first, *rest])


CALL, SET, ATTR = ast.Call, ast.Assign, ast.Attribute
OPERATORS = [
    forward_misspelt,
    return_forgotten,
    too_few_outputs,
    loader_bypassed,
    unpacked_out_of_order,
    rule("class_not_instantiated", SET, (r"(\S+ = nn\.\w+)\(\)", r"\1")),
    rule("trailing_comma", SET, (r"(self\.\w+ = nn\.(?:Conv|Embedding)\w*\(.*\))", r"\1,")),
    rule("layers_in_plain_list", CALL, (r"nn\.ModuleList\((\[.*\])\)", r"\1")),
    rule(
        "tensor_not_registered",
        SET | ast.Expr,
        (r"self\.register_buffer\('(\w+)', (.*)\)", r"self.\1 = \2"),
        (r"(self\.\w+) = nn\.Parameter\((.*)\)", r"\1 = \2"),
    ),
    rule(
        "stack_and_cat_confused",
        ATTR,
        (r"torch\.cat", "torch.stack"),
        (r"torch\.stack", "torch.cat"),
    ),
    rule("view_of_strided", ATTR, (r"(.+)\.reshape", r"\1.view")),
    rule(
        "double_precision",
        CALL | ATTR,
        (r"(.+)\.float\(\)", r"\1.double()"),
        (r"(np|torch)\.float32", r"\1.float64"),
    ),
    rule(
        "indices_of_wrong_type",
        CALL | ATTR,
        (r"(.+)\.long\(\)", r"\1.float()"),
        (r"torch\.long", "torch.float"),
        (r"torch\.LongTensor", "torch.FloatTensor"),
    ),
    rule(
        "floats_made_integer",
        CALL | ATTR,
        (r"(.+)\.float\(\)", r"\1.long()"),
        (r"torch\.float32", "torch.long"),
    ),
    rule(
        "wrong_constructor",
        ATTR,
        (r"torch\.(tensor|from_numpy)", "torch.Tensor"),
        (r"torch\.FloatTensor", "torch.tensor"),
    ),
    rule(
        "wrong_loss",
        ATTR,
        (r"nn\.CrossEntropyLoss", "nn.BCEWithLogitsLoss"),
        (r"nn\.BCEWithLogitsLoss", "nn.BCELoss"),
        (r"F\.cross_entropy", "F.mse_loss"),
    ),
    rule(
        "loss_not_reduced",
        CALL,
        (r"(nn\.\w+Loss)\(\)", r"\1(reduction='none')"),
        (r"(F\.(?:cross_entropy|\w+_loss)\(.*)\)", r"\1, reduction='none')"),
    ),
    rule("item_too_early", SET, (r"(\w*loss = [\w.]+\(.*\))", r"\1.item()")),
    rule(
        "graph_cut", SET, (r"((?:logits|out|outputs|pred|scores) = [\w.]+\(.*\))", r"\1.detach()")
    ),
    rule("max_for_argmax", ATTR, (r"(.+)\.argmax", r"\1.max")),
    rule("padding_left_out", CALL, (r"(nn\.Conv.*), padding=\w+\)", r"\1)")),
    rule(
        "wrong_stride",
        ast.keyword | CALL,
        (r"stride=2", "stride=1"),
        (r"(nn\.MaxPool\dd)\(2\)", r"\1(2, 1)"),
    ),
    rule("layer_of_wrong_rank", ATTR, (r"(nn\.\w+)1d", r"\g<1>2d"), (r"(nn\.\w+)2d", r"\g<1>1d")),
    rule("made_bidirectional", CALL, (r"(nn\.(?:LSTM|GRU)\(.*)\)", r"\1, bidirectional=True)")),
    rule(
        "other_recurrent_layer",
        ATTR,
        (r"nn\.GRU(Cell)?", r"nn.LSTM\1"),
        (r"nn\.LSTM(Cell)?", r"nn.GRU\1"),
    ),
    rule("batch_size_fixed", CALL, (r"\w+\.size\(0\)", "32")),
    rule("product_confused", ast.BinOp, (r"(.+) @ (.+)", r"\1 * \2")),
    rule("true_division", ast.BinOp, (r"(.+) // (.+)", r"\1 / \2")),
    rule(
        "count_off_by_one",
        ast.BinOp | CALL,
        (r"(len\(\w+\)|.*max\(\)\)?) \+ 1", r"\1"),
        (r"nn\.Embedding\(([\w.]+), (.*)", r"nn.Embedding(\1 - 1, \2"),
    ),
    rule(
        "gradients_left_off",
        CALL,
        (r"torch\.enable_grad\(\)", "torch.no_grad()"),
        (r"(\w+)\.train\(\)", r"\1.requires_grad_(False)"),
    ),
    rule(
        "result_discarded",
        SET,
        (
            r"(\w+) = (\1\.(?:to|view|reshape|permute|float|long|unsqueeze|flatten|transpose)\(.*)",
            r"\2",
        ),
    ),
    rule("slice_off_by_one", ast.Slice, (r":-1", ":"), (r"1:", "2:")),
    rule("like_forgotten", CALL, (r"(torch\.\w+)_like\((\w+)\)", r"\1(\2.shape)")),
    rule(
        "axis_too_many",
        SET,
        (r"(\w+ = \w+\.to\(device\))", r"\1.unsqueeze(1)"),
        (r"(\w+ = torch\.(?:tensor|from_numpy|LongTensor)\(.*\))", r"\1.unsqueeze(1)"),
    ),
    rule(
        "append_and_extend_confused",
        ATTR,
        (r"(\w+)\.append", r"\1.extend"),
        (r"(\w+)\.extend", r"\1.append"),
    ),
    rule("model_saved_for_weights", CALL, (r"(\w+)\.state_dict\(\)", r"\1")),
    rule("method_not_called", CALL, (r"(.+\.(?:float|long|detach|mean|sum|t|clone))\(\)", r"\1")),
    rule(
        "python_logic_on_tensors",
        ast.BinOp,
        (r"(.+) & (.+)", r"\1 and \2"),
        (r"(.+) \| (.+)", r"\1 or \2"),
    ),
    rule(
        "axes_in_wrong_order",
        CALL,
        (r"(.+\.permute\(0), (\d), (\d), (\d)\)", r"\1, \3, \2, \4)"),
        (r"(.+\.transpose)\((?:1, 2|-2, -1)\)", r"\1(0, 1)"),
        (r"(.+\.permute)\(0, 2, 1\)", r"\1(1, 0, 2)"),
    ),
    rule(
        "last_step_misindexed",
        ast.Subscript,
        (r"(\w+)\[:, (-1|0)\]", r"\1[\2]"),
        (r"(\w+)\[-1\]", r"\1[:, -1]"),
    ),
    rule(
        "numpy_for_torch",
        ATTR,
        (r"torch\.(exp|sqrt|tanh|sin|cos|zeros|stack|arange|eye|linspace)", r"np.\1"),
    ),
    rule("axis_kept", CALL, (r"(.+\.(?:mean|sum|argmax)\((?:dim=)?-?\d)\)", r"\1, keepdim=True)")),
    rule("reduced_over_everything", CALL, (r"(.+\.(?:mean|sum))\((?:dim=)?-?\d\)", r"\1()")),
    rule("sent_to_other_device", CALL, (r"(.+)\.to\((?:cfg\.)?device\)", r"\1.to('cpu')")),
    rule(
        "predictions_for_scores",
        SET,
        (r"((?:logits|outputs|scores) = [\w.]+\(.*\))", r"\1.argmax(1)"),
    ),
    rule(
        "batch_flattened_too",
        CALL,
        (r"(\w+)\.(view|reshape)\(\w+\.size\(0\), -1\)", r"\1.\2(-1)"),
        (r"nn\.Flatten\(\)", "nn.Flatten(0)"),
    ),
    rule("data_for_item", CALL, (r"(\w+\.append)\((\w+)\.item\(\)\)", r"\1(\2.data)")),
    rule(
        "mask_cast_to_number",
        CALL | ATTR,
        (r"(.+)\.bool\(\)", r"\1.float()"),
        (r"torch\.bool", "torch.long"),
    ),
    rule("half_precision_model", SET, (r"(\w+ = [A-Z]\w+\(.+\))(\.to\(.*\))", r"\1.half()\2")),
]
