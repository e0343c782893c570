import pytest

from opsmith.registry.common.text import decode_text
from support.declarations import TWICE

# In GBK, the last two lines alone happen to be valid UTF-8.
LINES = ["# 一加", TWICE, "description: 取模", "# 模式"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16", "utf-16-le", "utf-32"])
def test_a_file_has_one_encoding(encoding):
    text = "\n".join(LINES)
    assert decode_text(text.encode(encoding), "t.yaml") == text


@pytest.mark.parametrize("first", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("remark", ["缩放", "缩放算", "缩放算子。", "缩放算 a"])
def test_a_file_that_mixes_encodings_keeps_its_ascii_lines(first, remark):
    data = f"{TWICE}# {remark}\n".encode(first) + f"# 逐元素乘法\n{TWICE}".encode("gbk")
    text = decode_text(data, "t.yaml")
    assert text.startswith(TWICE)
    assert text.endswith(TWICE)
