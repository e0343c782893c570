#include "call.h"

#include <algorithm>
#include <cctype>
#include <stdexcept>

#include "context.h"

namespace direct {
namespace {

constexpr int64_t UNSET = -1;  // as an output's only size: inference has not given it a shape
constexpr size_t ROWS_SHOWN = 12;

[[noreturn]] void Refuse(const std::string& message) { throw std::invalid_argument(message); }

template <typename Member>
bool Has(const std::vector<Member>& members, const Member& member)
{
    return std::find(members.begin(), members.end(), member) != members.end();
}

std::string Joined(const std::vector<std::string>& parts, const char* separator = ", ")
{
    std::string text;
    for (const std::string& part : parts) text += (text.empty() ? "" : separator) + part;
    return text;
}

std::string NameOf(ge::DataType dtype)
{
    const auto isNamed = [dtype](const DTypeNames& names) { return names.dtype == dtype; };
    return std::find_if(std::begin(DTYPES), std::end(DTYPES), isNamed)->name;
}

std::string Shown(const Value& value, bool isDtype)
{
    if (const auto* number = std::get_if<int64_t>(&value)) {
        return isDtype ? NameOf(static_cast<ge::DataType>(*number)) : std::to_string(*number);
    }
    if (const auto* number = std::get_if<float>(&value)) return std::to_string(*number);
    const auto* text = std::get_if<std::string>(&value);
    return text ? "'" + *text + "'" : "...";
}

void CheckChoices(const Attribute& attribute, const Value& value)
{
    if (attribute.choices.empty() || Has(attribute.choices, value)) return;
    std::vector<std::string> choices;
    for (const Value& choice : attribute.choices) choices.push_back(Shown(choice, attribute.isDtype));
    Refuse(std::string("'") + attribute.name + "' cannot be " + Shown(value, attribute.isDtype) + "; choose from " +
           Joined(choices));
}

ge::DataType SelectedDtype(const Attribute& attribute, const Value& value)
{
    if (attribute.isDtype) return static_cast<ge::DataType>(std::get<int64_t>(value));
    for (const auto& [choice, dtype] : attribute.selects) {
        if (choice == value) return dtype;
    }
    return ge::DT_UNDEFINED;
}

ge::Format NamedFormat(std::string name)
{
    for (char& letter : name) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    const auto found = std::find(std::begin(FORMAT_NAMES), std::end(FORMAT_NAMES), name);
    if (found == std::end(FORMAT_NAMES)) Refuse("'" + name + "' is not a format");
    return static_cast<ge::Format>(found - std::begin(FORMAT_NAMES));
}

// What a call says of one column. DT_UNDEFINED and ND leave it open.
struct Wanted {
    const char* port;
    ge::DataType dtype = ge::DT_UNDEFINED;
    ge::Format format = ge::FORMAT_ND;
};

std::vector<Wanted> WantedColumns(const Operator& op, const Call& call)
{
    std::vector<Wanted> columns;
    for (size_t i = 0; i < op.inputs.size(); ++i) {
        const std::string name = op.inputs[i].name;
        Wanted& wanted = columns.emplace_back(Wanted{op.inputs[i].name});
        if (call.inputs[i].empty() && op.inputs[i].kind == Port::REQUIRED) Refuse("'" + name + "' is missing");
        for (const Tensor& tensor : call.inputs[i]) {
            wanted.dtype = tensor.dtype;
            if (tensor.dtype != call.inputs[i][0].dtype) Refuse("the tensors of '" + name + "' differ in dtype");
        }
    }
    for (const Port& port : op.outputs) columns.push_back({port.name});
    for (size_t i = 0; i < op.attributes.size(); ++i) {
        const Attribute& attribute = op.attributes[i];
        const Value& value = call.attributes[i];
        CheckChoices(attribute, value);
        for (size_t column : attribute.dtypeOf) columns[column].dtype = SelectedDtype(attribute, value);
        for (size_t column : attribute.formatOf) columns[column].format = NamedFormat(std::get<std::string>(value));
    }
    return columns;
}

ge::Format FormatAt(const Row& row, size_t column) { return row.formats.empty() ? ge::FORMAT_ND : row.formats[column]; }

bool Fits(const Row& row, const std::vector<Wanted>& columns)
{
    for (size_t i = 0; i < columns.size(); ++i) {
        const ge::Format given = columns[i].format, declared = FormatAt(row, i);
        if (columns[i].dtype != ge::DT_UNDEFINED && columns[i].dtype != row.dtypes[i]) return false;
        if (given != ge::FORMAT_ND && declared != ge::FORMAT_ND && given != declared) return false;
    }
    return true;
}

// Such as "(x=float16, y=int8)", of the columns that the call settles.
std::string Described(const std::vector<Wanted>& columns, const Row* row)
{
    std::vector<std::string> parts;
    for (size_t i = 0; i < columns.size(); ++i) {
        if (columns[i].dtype == ge::DT_UNDEFINED) continue;
        const ge::Format format = row ? FormatAt(*row, i) : columns[i].format;
        parts.push_back(columns[i].port + ("=" + NameOf(row ? row->dtypes[i] : columns[i].dtype)) +
                        (format == ge::FORMAT_ND ? "" : std::string("@") + FORMAT_NAMES[format]));
    }
    return "(" + Joined(parts) + ")";
}

const Row& FindRow(const Operator& op, uint32_t arch, const std::vector<Wanted>& columns)
{
    const auto isOnChip = [arch](const Row& row) { return arch == ANY_ARCH || row.arch == arch; };
    for (const Row& row : op.rows) {
        if (isOnChip(row) && Fits(row, columns)) return row;
    }
    std::vector<std::string> others;
    for (const Row& row : op.rows) {
        if (isOnChip(row) && !Has(others, Described(columns, &row))) others.push_back(Described(columns, &row));
    }
    if (others.empty()) Refuse("it has no kernel for this chip; add the chip under chips:, and generate it again");
    if (others.size() > ROWS_SHOWN) {
        others.resize(ROWS_SHOWN);
        others.push_back("and more");
    }
    Refuse("no row takes " + Described(columns, nullptr) + (arch == ANY_ARCH ? "" : " on this chip") + "; there are " +
           Joined(others));
}

// As Ascend C's ListTensorDesc reads it: where the addresses start, each member's number, rank and sizes, the
// addresses.
std::vector<uint64_t> ListTable(const Tensors& tensors)
{
    std::vector<uint64_t> words(1);
    for (uint64_t i = 0; i < tensors.size(); ++i) {
        words.push_back(i << 32 | tensors[i].sizes.size());
        words.insert(words.end(), tensors[i].sizes.begin(), tensors[i].sizes.end());
    }
    words[0] = words.size() * sizeof(uint64_t);
    for (const Tensor& tensor : tensors) words.push_back(reinterpret_cast<uintptr_t>(tensor.address));
    return words;
}

}  // namespace

void Infer(const Operator& op, uint32_t arch, Call& call)
{
    const std::vector<Wanted> columns = WantedColumns(op, call);
    const Row& row = FindRow(op, arch, columns);
    call.kernel = row.kernel;
    for (size_t i = 0; i < columns.size(); ++i) {
        const ge::Format format = columns[i].format == ge::FORMAT_ND ? FormatAt(row, i) : columns[i].format;
        call.columns.push_back({{{UNSET}}, row.dtypes[i], format});
        if (i >= op.inputs.size()) call.outputs.push_back({call.columns.back()});
    }
    Context context{op, call};
    op.inferShapes(&context);
    for (size_t i = 0; i < op.outputs.size(); ++i) {
        const Port& port = op.outputs[i];
        Tensors& tensors = call.outputs[i];
        const Tensors* overwritten = port.inPlaceOf < 0 ? nullptr : &call.inputs[port.inPlaceOf];
        const bool isUnset = !tensors.empty() && Has(tensors[0].sizes, UNSET);
        if (isUnset || (overwritten && overwritten->empty())) tensors.clear();
        const auto haveOneShape = [](const Tensor& a, const Tensor& b) { return a.sizes == b.sizes; };
        if (overwritten && !tensors.empty() &&
            !std::equal(tensors.begin(), tensors.end(), overwritten->begin(), overwritten->end(), haveOneShape)) {
            Refuse(std::string("'") + port.name + "' is written in place, so it must have the result's shape");
        }
    }
}

Launch Tile(const Operator& op, const Chip& chip, Call& call)
{
    Launch launch;
    Context context{op, call, &chip, &launch};
    const auto hasElements = [](const Tensors& tensors) {
        return std::any_of(tensors.begin(), tensors.end(), [](const Tensor& it) { return it.GetShapeSize() != 0; });
    };
    if (std::any_of(call.outputs.begin(), call.outputs.end(), hasElements)) op.tile(&context);
    return launch;
}

std::vector<void*> Arguments(const Operator& op, const Call& call, void* workspace,
                             const std::function<void*(const std::vector<uint64_t>&)>& upload)
{
    std::vector<void*> pointers;
    const auto add = [&](const Port& port, const Tensors& tensors) {
        if (tensors.empty()) return pointers.push_back(nullptr);
        if (port.inPlaceOf >= 0) return pointers.push_back(pointers[port.inPlaceOf]);
        pointers.push_back(port.kind == Port::LIST ? upload(ListTable(tensors)) : tensors[0].address);
    };
    for (size_t i = 0; i < op.inputs.size(); ++i) add(op.inputs[i], call.inputs[i]);
    for (size_t i = 0; i < op.outputs.size(); ++i) add(op.outputs[i], call.outputs[i]);
    pointers.push_back(workspace);
    return pointers;
}

}  // namespace direct
