"""Small OpDef sources for the importer's and the linter's tests."""

import random

PLAIN_PORTS = """
this->Input("x").DataType({ge::DT_FLOAT16, ge::DT_FLOAT});
this->Output("y").DataType({ge::DT_FLOAT16, ge::DT_FLOAT});
"""
ADD_CHIP = 'this->AICore().AddConfig("ascend910b");'


def opdef(body, before="", members="", after="", name="Demo"):
    return f"""#include "register/op_def_registry.h"
{before}
namespace ops {{
class {name} : public OpDef {{
public:
    explicit {name}(const char *name) : OpDef(name)
    {{
{body}
    }}
{members}
}};
{after}
OP_ADD({name});
}}
"""


def rows(op, chip="ascend910b"):
    return [" ".join(map(str, row)) for row in op.chip(chip).signatures]


def line_of(text, piece):
    return text[: text.index(piece)].count("\n") + 1


def mutants(text, count, seed):
    """Copies of a text with a few pieces deleted, repeated, moved or replaced."""
    generator = random.Random(seed)
    noise = [
        *"{}()[]<>,;:.&*=\"'\\#/-\n",
        "::",
        "##",
        "0",
        "-1",
        "1e99",
        "null",
        "，",
        "auto ",
        "{}",
    ]
    for _ in range(count):
        mutant = text
        for _ in range(generator.randint(1, 3)):
            start, other = (generator.randrange(len(mutant)) for _ in range(2))
            end = start + generator.choice([0, 1, 1, 3, 12])
            piece = generator.choice(["", generator.choice(noise), mutant[other : other + 9]])
            mutant = mutant[:start] + piece + mutant[end:]
        yield mutant
