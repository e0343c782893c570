"""The one place where users' text files are read, however they were saved."""

import codecs
import os
import stat
from pathlib import Path

from opsmith.registry.common.errors import InputError
from opsmith.registry.common.limits import MIB

StrPath = str | os.PathLike[str]

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030"]
# What a Chinese input method or a word processor types in place of ASCII.
_LOOKALIKES = {
    "，": ("a full-width comma", ","),
    "、": ("an ideographic comma", ","),
    "：": ("a full-width colon", ":"),
    "；": ("a full-width semicolon", ";"),
    "＝": ("a full-width equals sign", "="),
    "（": ("a full-width parenthesis", "("),
    "）": ("a full-width parenthesis", ")"),
    "【": ("a full-width bracket", "["),
    "】": ("a full-width bracket", "]"),
    "［": ("a full-width bracket", "["),
    "］": ("a full-width bracket", "]"),
    "｛": ("a full-width brace", "{"),
    "｝": ("a full-width brace", "}"),
    "“": ("a curly quote", '"'),
    "”": ("a curly quote", '"'),
    "‘": ("a curly quote", "'"),
    "’": ("a curly quote", "'"),
    "–": ("an en dash", "-"),
    "−": ("a Unicode minus sign", "-"),
    "\u3000": ("a full-width space", " "),
    "\u00a0": ("a no-break space", " "),
    "\u200b": ("a zero-width space", ""),
}


def read_text(path: StrPath, limit: int) -> str:
    """A file's text with LF line ends, from UTF-8, UTF-16, UTF-32 or GBK, marked or not."""
    try:
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            raise InputError(f"{path}: this is a folder; give a file")
        with Path(path).open("rb") as file:
            # The size on disk says nothing of a pipe, so the read itself is bounded.
            data = file.read(min(status.st_size or limit, limit) + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}; check the path") from None
    if len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit / MIB:g} MiB; split the file")
    return decode_text(data, str(path))


def decode_text(data: bytes, file: str) -> str:
    text = _decode(data).lstrip("\ufeff").rstrip("\x1a")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{file}:{line}: holds a NUL byte, so it is not text; save it as UTF-8")
    return text


def _decode(data: bytes) -> str:
    if data.isascii() and b"\n" in data and b"\0" not in data:  # UTF-16 has NULs in its line ends
        return data.decode("ascii")
    from charset_normalizer import from_bytes  # slow to import, and many commands read no file

    match = from_bytes(data, cp_isolation=_ENCODINGS).best()
    encoding = match.encoding if match else "utf_8"
    return data.removeprefix(codecs.BOM_UTF8).decode(encoding, errors="replace")


def lookalike_hint(text: str) -> str:
    """The end of a message about text that did not parse, if a mistyped character explains it."""
    for character in text:
        if character in _LOOKALIKES:
            name, plain = _LOOKALIKES[character]
            fix = f"type '{plain}' instead" if plain else "delete it"
            return f"; it holds {name} ('{character}', U+{ord(character):04X}): {fix}"
    return ""
