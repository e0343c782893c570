"""The rewriting of launches, which needs no compiler."""

import pytest

from opsmith.simulator.kernel.program.rewrite import Rewriter

MARKER = '# 1 "a.asc"\n'


def rewritten(text):
    result = Rewriter(auto_sync=True, adds_launchers=False).rewrite(MARKER + text)
    assert result.count("\n") == text.count("\n") + 1
    return "".join(result.removeprefix(MARKER).split()).replace("opsmith::acl::", "")


@pytest.mark.parametrize(
    ("launch", "wanted"),
    [
        ("k<<<8, 0, s>>>(x);", "(configure({8,0,s}),k(x));"),
        ("if (a) ::n::k<T, (N > 1)><<<\n8>>>\n(x);", "if(a)(configure({8}),::n::k<T,(N>1)>(x));"),
        ("k<A<B<T>>><<<n >> 1>>>(f(x));", "(configure({n>>1}),k<A<B<T>>>(f(x)));"),
        ("k<<<dim3(1, 2), f<T>(3)>>>();", "(configure({dim3(1,2),f<T>(3)}),k());"),
        ("table[i]<<<1>>>(x);", "(configure({1}),table[i](x));"),
        ("return k<<<1>>>(x);", "return(configure({1}),k(x));"),
    ],
)
def test_a_launch_becomes_a_call(launch, wanted):
    assert rewritten(launch) == wanted


@pytest.mark.parametrize(
    "text",
    [
        'puts("k<<<1>>>(x)");',
        'auto s = R"x(k<<<1>>>("))x";',
        "friend S& operator<<<T>(S&, A<B<C<T>>>(b));",
        "int n = 1'000; char c = '<';",
    ],
)
def test_what_only_looks_like_one_is_kept(text):
    assert rewritten(text) == "".join(text.split())
