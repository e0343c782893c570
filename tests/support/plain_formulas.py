"""Random formulas over plain values, with attribute values at the edges of every range."""

import math
from typing import NamedTuple

INTS = [0, 1, -1, 2, 3, -3, 5, 7, 10, 31, 39, 40, 63, 64, 65, 127, 128, -129, 255, 256, 70000]
INTS += [2**24 + 1, 2**31 - 1, 2**31, -(2**31) - 1, 2**32 + 3, 2**53 + 1, 2**63 - 1, -(2**63)]
FLOATS = [0.0, -0.0, 1.0, -1.0, 0.5, -0.5, 0.1, 0.7, 1.5, 2.5, -2.5, 3.0, 127.5, 255.5, -128.5]
FLOATS += [300.0, -1000.0, 65520.0, 2.0**31, 1e10, 2.0**63, -(2.0**63), 1.5e19, 1e30, -1e30, 1e-30]
FLOATS += [math.inf, -math.inf, math.nan]
ATTRS = {"k": "int", "n": "int", "a": "float", "b": "float", "f": "bool", "s": "list_int"}
INTEGER_DTYPES = ["int8", "uint8", "int16", "int32", "uint32", "int64", "uint64"]
DTYPES = [*INTEGER_DTYPES, "float16", "bfloat16", "float32"]
_ORDERS = ["<", "<=", "==", "!=", ">", ">="]
_MATH = """
    sqrt rsqrt cbrt reciprocal exp exp2 expm1 log log2 log10 log1p erf erfc float
    sin cos tan sinh cosh tanh arcsin arccos arctan arcsinh arccosh arctanh
"""


class Formula(NamedTuple):
    """In its texts, `#` stands for a suffix that gives each formula attributes of its own."""

    plain: str
    form: str  # of a tensor, with {} for `plain`; it reads the input named after its dtype
    dtype: str  # of that tensor

    @property
    def tensor(self):
        return self.form.format(self.plain)


# A tensor whose sizes show the sign, the low bits and the fraction of v#.
SHAPE = (
    "zeros([int(abs(v#) % 1000003) + 1, int(abs(v#) % 1 * 4096) + 1, 2 if v# < 0 else 3], int8) "
    "if isfinite(v#) else zeros([4 if v# < 0 else 5 if v# > 0 else 6], int8)"
)


def random_attrs(random):
    def integer():
        return random.choice(INTS) if random.random() < 0.7 else random.randint(-9, 70)

    def real():
        return (
            random.choice(FLOATS) if random.random() < 0.7 else round(random.uniform(-300, 300), 2)
        )

    listed = [integer() for _ in range(random.randint(1, 3))]
    values = [integer(), integer(), real(), real(), random.random() < 0.5, listed]
    return dict(zip(ATTRS, values, strict=True))


def random_formula(random):
    dtype = random.choice(DTYPES)
    x, order = f"x_{dtype}", random.choice(_ORDERS)
    forms = [
        (f"{x} {order} {{}}", "bool"),
        (f"{{}} {order} {x}", "bool"),
        (f"{x} {random.choice('+-*')} {{}}", dtype),
        (f"{{}} {random.choice('+-*')} {x}", dtype),
        (f"{random.choice(['maximum', 'minimum'])}({x}, {{}})", dtype),
        (f"clip({x}, {{}}, {random.choice(['k#', 'b#', '1000'])})", dtype),
        (f"where({x} > 1, {x}, {{}})", dtype),
        (f"logical_and({x}, {{}})", "bool"),
        (f"{x} if {{}} else {x} + 1", dtype),
    ]
    return Formula(f"({_number(random, random.randint(1, 3))})", *random.choice(forms))


def _whole(random, depth):
    """An integer, unless the call's values make it too large to be one."""
    if depth == 0:
        literals = ["2", "3", "(-7)", "100000", "4294967296", "uint64.max"]
        return random.choice(["k#", "n#", "k#", "n#", "s#[-1]", "len(s#)", random.choice(literals)])
    i, j, v = _whole(random, depth - 1), _whole(random, depth - 1), _number(random, depth - 1)
    forms = [
        *(f"({i} {sign} {j})" for sign in ["+", "-", "*", "//", "%", "**", "<<", ">>", *"&|^"]),
        *(f"{name}({v})" for name in ("floor", "ceil", "trunc", "round", "int", "sign")),
        *(f"{name}({i}, {j})" for name in ("min", "max", "gcd")),
        f"({random.choice(['-', '~', 'abs'])}({i}))",
        f"{random.choice(['sum', 'prod', 'min', 'max'])}(s#)",
        f"({i} if {_truth(random, depth - 1)} else {j})",
        f"({i} {random.choice('+-*')} {_truth(random, depth - 1)})",
        f"(2 ** {i})",
    ]
    return random.choice(forms)


def _number(random, depth):
    if random.random() < 0.4:
        return _whole(random, depth)
    if depth == 0:
        return random.choice(["a#", "b#", "a#", "b#", "0.5", "(-1.5)", "1e30"])
    u, v = _number(random, depth - 1), _number(random, depth - 1)
    forms = [
        *(f"({u} {sign} {v})" for sign in ["+", "-", "*", "/", "//", "%", "**", "or", "and"]),
        *(f"{name}({u}, {v})" for name in ("min", "max", "fmod", "copysign", "arctan2")),
        *(f"{name}({u})" for name in random.sample(_MATH.split(), 4)),
        f"({random.choice(['-', 'abs', 'square', 'relu'])}({u}))",
        f"{random.choice(['sum', 'prod', 'min', 'max'])}([{u}, {v}])",
        f"clip({u}, -2, {v})",
        f"({u} if {_truth(random, depth - 1)} else {v})",
    ]
    return random.choice(forms)


def _truth(random, depth):
    if depth == 0:
        return random.choice(["f#", f"(k# {random.choice(_ORDERS)} a#)"])
    u, v = _number(random, depth - 1), _number(random, depth - 1)
    p, q = _truth(random, depth - 1), _truth(random, depth - 1)
    forms = [
        *(f"({u} {order} {v})" for order in random.sample(_ORDERS, 3)),
        f"({p} {random.choice(['and', 'or', '&', '|', '^'])} {q})",
        f"{random.choice(['isnan', 'isinf', 'isfinite', 'signbit', 'bool'])}({u})",
        f"({u} in {random.choice(['s#', '(0, 1, 2.5)'])})",
        f"(not {u})",
        f"(~{p})",
    ]
    return random.choice(forms)
