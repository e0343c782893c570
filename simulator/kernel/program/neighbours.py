"""Leaving out the parts of a large project that one of its folders does not need.

They may be slow to configure, want packages that are missing, or download something.
"""

import re
from pathlib import Path

LISTS = "CMakeLists.txt"
_DEFINED = re.compile(r"(?i:\b(?:add_library|ascendc_library|function|macro))\s*\(\s*([\w:.+-]+)")
_NO_USE = re.compile(r"(?m)#.*|(?i:\badd_subdirectory)\s*\([^)]*\)")


def unneeded_lists(top: Path, folder: Path) -> set[Path]:
    """The build files under `top`, but for those on the way to `folder` or to what it names."""
    texts = {it.parent: _NO_USE.sub("", it.read_text(errors="replace")) for it in top.rglob(LISTS)}
    defined = {it: set(_DEFINED.findall(text)) for it, text in texts.items()}
    needed = {it for it in texts if it.is_relative_to(folder)} | {folder}
    while True:
        needed |= {above for it in needed for above in it.parents if above in texts}
        words = {it: set(re.findall(r"[\w:.+-]+", texts.get(it, ""))) for it in needed}
        named = {
            other
            for other in texts.keys() - needed
            for user, used in words.items()
            # A parent names its folders only to add them, as in a list for foreach().
            if used & defined[other] or (other.name in used and user != other.parent)
        }
        if not named:
            return {it / LISTS for it in texts.keys() - needed}
        needed |= named
