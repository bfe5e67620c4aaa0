"""Slips of people who explore rather than train. Each yields a node and its new text."""

import ast
import re

OPERATORS = []


def kind(name, types, *rules):
    """Rules alternate: a pattern for the whole of a node's text, and what it becomes."""

    def operator(node, scope):
        if isinstance(node, types):
            text = ast.unparse(node)
            for pattern, new in zip(rules[::2], rules[1::2], strict=True):
                if match := re.fullmatch(pattern, text):
                    written = match.expand(new)
                    try:
                        ast.parse(written)
                    except SyntaxError:
                        continue
                    yield node, written

    operator.__name__ = name
    OPERATORS.append(operator)


def without(name, option):
    kind(name, ast.Call, rf"([\w.]+\(.+), {option}=[\w']+(.*\))", r"\1\2")


C, A, B, E, S = ast.Call, ast.Attribute, ast.BinOp, ast.Expr, ast.Assign

# Steps that the author did not know were needed
kind("no_grad_unknown", ast.With, r"with torch\.\w+\(\):\n    (.+)", r"\1")
kind("eval_unknown", E, r"\w+\.eval\(\)", "")
kind("array_not_converted", C, r"torch\.(?:from_numpy|as_tensor)\(([\w.\[\]:]+)\)", r"\1")
kind("list_not_joined", S, r"(\w+) = torch\.(?:stack|cat)\((\w+|\[.+\])\)", r"\1 = \2")
kind("move_thought_in_place", S, r"(\w+) = (\1\.(?:to|cpu|cuda|float|long)\(\w*\))", r"\2")
kind("reshape_thought_in_place", S, r"(\w+) = (\1\.(?:unsqueeze|permute)\(.*\))", r"\2")
kind("pair_thought_a_tensor", A, r"(.+\))\.(?:values|indices)", r"\1")
kind("sequences_not_padded", C, r"pad_sequence\((\w+), .+\)", r"torch.stack(\1)")
without("convolution_not_padded", "padding")
without("class_count_left_to_data", "(?:num_classes|minlength)")
without("tuple_not_asked_for", "(?:as_tuple|return_counts|return_inverse)")
kind("transpose_unknown", A, r"(.+)\.m?T", r"\1")
kind("negative_strides_unknown", C, r"(.+::-1.*\])\.copy\(\)", r"\1")
kind("frame_not_unwrapped", (A, C), r"(.+\])\.(?:values|to_numpy\(\))", r"\1")
kind("flatten_layer_unknown", C, r"(nn\.Sequential\(.+), nn\.Flatten\(\)(.+)", r"\1\2")
kind("largest_id_as_count", B, r"(.*(?:max|len)\(.*\)) \+ 1", r"\1")
kind("ids_left_one_based", B, r"(.*(?:label|_id|length|rating).*) - 1", r"\1")
kind("range_not_limited", C, r"(.+)\.clamp\([^()]*\)", r"\1", r"min\((\w+), .+\)", r"\1")
kind(
    "scores_thought_probabilities",
    C,
    r"(?:torch|F)\.(?:softmax|sigmoid)\((.+?)(?:, dim=-?\d)?\)",
    r"\1",
)
kind(
    "truth_not_reduced",
    C,
    r"(.+)\.(?:any|all)\(\)",
    r"\1",
    r"torch\.(?:equal|allclose)\((\w+), (\w+).*\)",
    r"\1 == \2",
)
kind("inner_gradient_not_kept", E, r"\w+\.retain_grad\(\)", "")
kind("batch_axis_unknown", C, r"(torch\.(?:randn|rand|zeros))\(\d+, (\w+, \w+.*)\)", r"\1(\2)")
kind("not_resized", C, r"F\.(?:interpolate|pad|adaptive_avg_pool2d)\((\w+), .+\)", r"\1")


def literals_left_whole(node, scope):
    if isinstance(node, C) and re.match(r"torch\.(tensor|arange|full)\(", ast.unparse(node)):
        yield node, re.sub(r"(\d)\.0\b", r"\1", ast.unparse(node))


OPERATORS.append(literals_left_whole)

# Misconceptions
kind("cat_for_stack", A, r"torch\.stack", "torch.cat")
kind("stack_for_cat", A, r"torch\.cat", "torch.stack")
kind("tensor_of_tensors", C, r"torch\.stack\((\w+)\)", r"torch.tensor(\1)")
kind("star_for_product", B, r"(.+) @ (.+)", r"\1 * \2")
kind("python_logic_on_masks", B, r"(.+) & (.+)", r"\1 and \2", r"(.+) \| (.+)", r"\1 or \2")
kind("mask_negated_as_number", ast.UnaryOp, r"~(.+)", r"(1 - \1)")
kind("float_constructor", C, r"torch\.tensor\(([^=]+)\)", r"torch.Tensor(\1)")
kind("view_for_reshape", A, r"(.+)\.reshape", r"\1.view")
kind("transpose_as_in_numpy", A, r"(.+)\.permute", r"\1.transpose")
kind("true_division_for_index", B, r"(.+) // (.+)", r"\1 / \2")
kind("numpy_on_tensor", A, r"torch\.(exp|log|log2|log10|sqrt|sin|cos|abs|where)", r"np.\1")
kind("builtin_for_elementwise", A, r"torch\.(max|min)imum", r"\1")
kind("item_for_many", A, r"(\w{1,4})\.tolist", r"\1.item")
kind("dot_as_in_numpy", B, r"(\w+) @ ([\w.]+)", r"torch.dot(\1, \2)")
kind(
    "expand_for_repeat", A, r"(.+)\.repeat", r"\1.expand", r"(.+)\.repeat_interleave", r"\1.repeat"
)
kind(
    "layer_class_as_function",
    C,
    r"(?:torch|F)\.softmax\((\w+), dim=.+\)",
    r"nn.Softmax(\1)",
    r"(?:torch|F)\.relu\((\w+)\)",
    r"nn.ReLU(\1)",
)
kind(
    "channels_last_dummy",
    C,
    r"(torch\.randn?)\((\d+), ([13]), (\d+), (\d+)\)",
    r"\1(\2, \4, \5, \3)",
)
kind(
    "values_for_positions",
    A,
    r"(.+)\.arg(max|min|sort)",
    r"\1.\2",
    r"(.+\))\.indices",
    r"\1.values",
)
kind("like_not_used", C, r"torch\.(zeros|ones|randn|rand)_like\((\w+)\)", r"torch.\1(\2.shape)")
kind(
    "python_float_as_dtype",
    (A, C),
    r"(?:torch|np)\.float32",
    "float",
    r"(\w{1,2})\.float\(\)",
    r"\1.to(float)",
)
kind("int_for_long", A, r"(.+)\.long", r"\1.int", r"torch\.long", "torch.uint8")
kind(
    "method_not_called", S, r"(\w+ = .+\.(?:float|long|cpu|detach|clone|mean|std|sum|t))\(\)", r"\1"
)
kind(
    "len_for_width",
    (ast.Subscript, C),
    r"(\w+)\.(?:shape\[-?1\]|size\(-?1\)|numel\(\))",
    r"len(\1)",
)
