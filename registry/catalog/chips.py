"""Finding a chip by family, SoC or platform file."""

import os
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from opsmith import opdefs
from opsmith.registry.chips.model import Chip
from opsmith.registry.chips.names import CANN_CHIPS
from opsmith.registry.chips.platform_ini import load_platform
from opsmith.registry.common.errors import DefinitionError, UnsupportedError, suggestion
from opsmith.registry.common.text import StrPath
from opsmith.registry.declaration.profile import Profile, declare_profile
from opsmith.registry.declaration.yaml_source import parse_yaml

_FOLDER = Path(opdefs.__file__).parent / "chips"


@cache
def _built_in_families() -> tuple[str, ...]:
    names = {path.stem for path in _FOLDER.glob("*.yaml")}
    return (*(name for name in CANN_CHIPS if name in names), *sorted(names - set(CANN_CHIPS)))


@cache
def _built_in(family: str) -> Profile:
    path = _FOLDER / f"{family}.yaml"
    (document,) = parse_yaml(path.read_text(encoding="utf-8"), str(path))
    profile = declare_profile(document, ChipCatalog({}).find, lambda _: None)
    if profile is None or document.problems:
        raise DefinitionError(*document.problems)
    return profile


def built_in_of_arch(npu_arch: int) -> Chip | None:
    chips = (_built_in(family).default for family in _built_in_families())
    return next((chip for chip in chips if chip.npu_arch == npu_arch), None)


class ChipCatalog:
    """The built-in profiles, shadowed by users' own."""

    def __init__(self, users: Mapping[str, Profile]) -> None:
        self._users = users

    def __iter__(self) -> Iterator[Profile]:
        return (self._profile(family) for family in self._families())

    def _families(self) -> list[str]:
        return list(dict.fromkeys([*_built_in_families(), *self._users]))

    def _profile(self, family: str) -> Profile:
        return self._users.get(family) or _built_in(family)

    def find(self, name: str) -> Chip | None:
        """A family's default SoC, or a SoC. A name that is both means the family."""
        name = name.strip().lower()
        if name in self._families():
            return self._profile(name).default
        profiles = (*self._users.values(), *self)
        return next((soc for it in profiles for soc in it.socs if soc.soc.lower() == name), None)

    def family(self, name: str) -> str | None:
        """The name in declarations of any legal chip, profiled or not. None for `reference`."""
        if name.strip().lower() in CANN_CHIPS:
            return name.strip().lower()
        chip = self.resolve(name)
        return None if chip.is_reference else chip.family

    def resolve(self, name: StrPath) -> Chip:
        text = os.fspath(name)
        if text.lower().endswith(".ini"):
            return load_platform(text, self._similar, built_in_of_arch)
        if chip := self.find(text):
            return chip
        if text.strip().lower() in CANN_CHIPS:
            raise UnsupportedError(
                f"{text} is legal in a declaration but has no profile to simulate; "
                "give its platform .ini, or write a profile"
            )
        names = [*self._families(), *(soc.soc for profile in self for soc in profile.socs)]
        hint = suggestion(text, dict.fromkeys(reversed(names))) or "; see `opsmith chips`"
        raise UnsupportedError(f"unknown chip '{text}'{hint}")

    def _similar(self, family: str, arch: int) -> Chip | None:
        same_arch = (it.default for it in self if arch and it.default.npu_arch == arch)
        return self.find(family) or next(same_arch, None)
