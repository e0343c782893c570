"""The chip families that CANN's definitions name, with or without a profile here."""

CANN_CHIPS = (
    "ascend950",
    "ascend910b",
    "ascend910_93",
    "ascend310p",
    "ascend310b",
    "ascend910",
    "ascend350",
    "ascend910_95",
    "ascend910_55",
    "kirinx90",
    "kirin9030",
    "mc62",
)

# What CANN 8.5 called a family.
FORMER_NAMES = {"ascend950": "ascend910_95"}
