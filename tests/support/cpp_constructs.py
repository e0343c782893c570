"""One small input for each C++ construct, as the arguments of `opdef`.

Each of LISTS leaves [float16, float32] in `types`. VALUES give an attribute its default.
"""

H, F, I = "ge::DT_FLOAT16", "ge::DT_FLOAT", "ge::DT_INT32"  # noqa: E741
V = "std::vector<ge::DataType>"
BOTH = f"{{{H}, {F}}}"

LISTS = {
    "local vector": {"body": f"{V} types = {BOTH};"},
    "direct braces": {"body": f"const {V} types{BOTH};"},
    "global": {"body": "", "before": f"static const {V} types = {BOTH};"},
    "unnamed namespace": {"body": "", "before": f"namespace {{ {V} types = {BOTH}; }}"},
    "named namespace": {
        "body": "auto &types = a::b::kTypes;",
        "before": f"namespace a::b {{ {V} kTypes = {BOTH}; }}"
        f"namespace c {{ {V} kTypes = {{{I}}}; }}",
    },
    "inner name hides outer": {
        "body": "",
        "before": f"const {V} types = {{{I}}}; namespace ops {{ const {V} types = {BOTH}; }}",
    },
    "using namespace": {
        "body": "vector<DataType> types = {DT_FLOAT16, DataType::DT_FLOAT};",
        "before": "using namespace ge; using std::vector;",
    },
    "namespace alias": {
        "body": f"{V} types = {{g::DT_FLOAT16, ::ge::DT_FLOAT}};",
        "before": "namespace g = ge;",
    },
    "aliases": {
        "body": f"Types types = {BOTH};",
        "before": "typedef ge::DataType Type; using Types = std::vector<Type>;",
    },
    "member": {"body": "", "members": f"const {V} types = {BOTH};"},
    "static member": {
        "body": "",
        "members": f"static const {V} types;",
        "after": f"const {V} Demo::types = {BOTH};",
    },
    "initializer_list": {"body": f"const std::initializer_list<ge::DataType> types = {BOTH};"},
    "count and value": {"body": f"size_t n = 2; auto t = {H}; {V} types(n, t); types[1] = {F};"},
    "count that looks like a parameter": {
        "body": f"int a = 1, b = 2; {V} types(a * b, {H}); types.back() = {F};"
    },
    "count in braces": {"body": f"{V} types{{2, {F}}}; types.front() = {H};"},
    "C array": {"body": f"ge::DataType all[] = {BOTH}; {V} types(std::begin(all), std::end(all));"},
    "sizeof": {
        "body": f"ge::DataType all[] = {BOTH}; {V} types;"
        "for (size_t i = 0; i < sizeof(all) / sizeof(all[0]); i++) types.push_back(all[i]);"
    },
    "std::array": {"body": f"constexpr std::array all{BOTH}; {V} types(all.begin(), all.end());"},
    "map": {
        "body": 'const auto &types = kByChip.find("b")->second;',
        "before": f"const std::map<std::string, {V}> kByChip ="
        f'{{{{"a", {{{I}}}}}, {{"b", {BOTH}}}}};',
    },
    "map order": {
        "body": f'std::map<std::string, ge::DataType> m; m["z"] = {F}; m["a"] = {H}; {V} types;'
        "for (const auto &[key, type] : m) types.emplace_back(type);"
    },
    "pairs": {
        "body": f"std::vector<std::pair<int, ge::DataType>> all = {{{{1, {H}}}, {{2, {F}}}}};"
        f"{V} types = {{all[0].second, std::get<1>(all.at(1))}};"
    },
    "insert and erase": {
        "body": f"{V} types = {{{I}, {H}}}, more = {{{F}}}; types.erase(types.begin());"
        "types.insert(types.end(), more.begin(), more.end());"
    },
    "copies are separate": {"body": f"{V} types = {BOTH}; auto copy = types; copy[0] = {I};"},
    "references are not": {"body": f"{V} types = {{{I}, {F}}}; auto &same = types; same[0] = {H};"},
    "pointer": {"body": f"{V} types = {{{H}}}; auto *p = &types; p->push_back({F});"},
    "range loop by reference": {
        "body": f"{V} types = {{{I}, {F}}}; for (auto &t : types) if (t == {I}) t = {H};"
    },
    "break and continue": {
        "body": f"{V} types; for (auto t : {{{H}, {I}, {F}, ge::DT_BOOL, {F}}}) {{"
        f"if (t == {I}) continue; else if (t == ge::DT_BOOL) break; types.push_back(t); }}"
    },
    "unsigned countdown": {
        "body": f"{V} types; for (size_t i = 2; i-- > 0;) types.push_back(ge::DataType(i));"
    },
    "while and do": {
        "body": f"{V} types; do {{ types.push_back({H}); }} while (false);"
        f"while (types.size() < 2) types.push_back({F});"
    },
    "switch": {
        "body": f"{V} types = {{Pick(1), Pick(7)}};",
        "before": f"ge::DataType Pick(int n) {{ switch (n) {{ case 0: return {I}; case 1: case 2: "
        f"break; default: return {F}; }} return {H}; }}",
    },
    "helper with a default": {
        "body": f"auto types = Make({H});",
        "before": f"static {V} Make(ge::DataType a, ge::DataType b = {F}, {V} rest = {{}}) "
        "{ rest.push_back(a); rest.push_back(b); return rest; }",
    },
    "prototype and overloads": {
        "body": f'{V} types; Add(types, 1); Add(types, "x");',
        "before": f"void Add({V} &to, int n); void Add({V} &to, const char *) "
        f"{{ to.push_back({F}); }}"
        f"void Add({V} &to, int) {{ to.push_back({H}); }}",
    },
    "recursion": {
        "body": "auto types = Down(1);",
        "before": f"{V} Down(int n) {{ if (n < 0) return {{}}; auto rest = Down(n - 1);"
        "rest.insert(rest.begin(), static_cast<ge::DataType>(n)); return rest; }",
    },
    "function template": {
        "body": f"auto types = ToVector(std::array<ge::DataType, 2>{BOTH});",
        "before": "template <typename T, size_t N> std::vector<T> "
        "ToVector(const std::array<T, N> &a)"
        "{ std::vector<T> v(N); std::copy(a.begin(), a.end(), v.begin()); return v; }",
    },
    "methods in and out of line": {
        "body": "auto types = this->Types();",
        "members": f"{V} Types() const; static ge::DataType Half() {{ return {H}; }}",
        "after": f"{V} Demo::Types() const {{ return {{Half(), {F}}}; }}",
    },
    "lambda by reference": {
        "body": f"{V} types; auto add = [&](auto t) {{ types.push_back(t); }}; add({H}); add({F});"
    },
    "lambda by value": {
        "body": f"auto t = {H}; auto old = [=] {{ return t; }}; t = {F}; {V} types = {{old(), t}};"
    },
    "algorithms": {
        "body": f"std::vector<int> codes = {{1, 0}}; {V} types;"
        "std::transform(codes.cbegin(), codes.cend(), std::back_inserter(types),"
        "[](int code) -> ge::DataType { return static_cast<ge::DataType>(code); });"
    },
    "aggregate": {
        "body": f'{V} types; for (const Row &row : {{Row{{"a", {H}}}, Row{{"b"}}}})'
        "types.push_back(row.t);",
        "before": f"struct Row {{ const char *name; ge::DataType t = {F}; }};",
    },
    "class": {
        "body": f"Builder builder({H}); auto types = builder.Add({F}).Done();",
        "before": f"class Builder {{ {V} all_; public: Builder(ge::DataType t) : all_{{t}} {{}}"
        "Builder &Add(ge::DataType t) { all_.push_back(t); return *this; }"
        f"{V} Done() {{ return std::move(all_); }} }};",
    },
    "enum": {
        "body": f"{V} types(kCount, {H}); types[int(Slot::Last)] = {F};",
        "before": "enum { kOne = 1, kCount }; enum class Slot { First, Last };",
    },
    "static local": {
        "body": f"Next(); {V} types = {{Next() == 2 ? {H} : {I}, {F}}};",
        "before": "int Next() { static int calls = 0; return ++calls; }",
    },
    "global that another initialiser changes": {
        "body": "",
        "before": f"{V} types = {{{H}}}; bool Grow() {{ types.push_back({F}); return true; }}"
        "static const bool kGrown = Grow();",
    },
    "object macro": {"body": f"{V} types = {{ALL}};", "before": f"#define ALL {H}, \\\n {F}"},
    "pasting and varargs": {
        "body": "LIST(types, DT(FLOAT16), DT(FLOAT));",
        "before": f"#define DT(x) ge::DT_##x\n#define LIST(name, ...) {V} name = {{__VA_ARGS__}}",
    },
    "conditions": {
        "body": f"#if LEVEL > 1 && defined(LEVEL)\n{V} types = {BOTH};\n#elif OTHER\nwrong\n#endif",
        "before": "#ifndef LEVEL\n#define LEVEL 2\n#endif\n#if 0\n#error never\n#endif",
    },
    "comments": {
        "body": f'{V} types = {{{H}, /* {I}, "\n */ {F}}}; // types.clear(); \\\n types.clear();'
    },
}

VALUES = {
    "Int(7 / 2 + -7 % 4)": 0,
    "Int(0x10 | 010 | 0b1)": 25,
    "Int(1'000 << 2)": 4000,
    "Int(0u - 1)": 2**32 - 1,
    "Int(-1 < 0u)": 0,
    "Int(static_cast<int8_t>(200))": -56,
    "Int(2.9)": 2,
    "Int(ge::DT_BF16)": 27,
    "Int(INT64_MIN)": -(2**63),
    "Int(std::numeric_limits<int32_t>::max())": 2**31 - 1,
    "Int()": 0,
    "Float(1 / 2)": 0.0,
    "Float((true ? 1 : 2.0) / 2)": 0.5,
    "Float(1e-5f)": 1e-5,
    "Float(16777216.0f + 1 - 16777216.0f)": 0.0,
    "Float(-std::numeric_limits<float>::infinity())": float("-inf"),
    'Bool("false")': True,
    "Bool(!true || 0)": False,
    r'String("a\t" "\x41\101// b")': "a\tAA// b",
    'String(R"(say "hi")")': 'say "hi"',
    'String((std::string("v") + std::to_string(2)).c_str())': "v2",
    "ListInt({})": (),
    "ListInt({{1, 2}})": (1, 2),
    "ListInt(std::vector<int64_t>(2, 5))": (5, 5),
    "ListFloat({1, 0.1})": (1.0, 0.1),
    "ListBool({true, false})": (True, False),
    "ListListInt({{1}, {}})": ((1,), ()),
    "Int(3).Float(2).Int()": 3,
}
