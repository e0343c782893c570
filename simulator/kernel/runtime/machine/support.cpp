#include "support.h"

#include <stdlib.h>

#include "core.h"

namespace opsmith {
namespace {

constexpr const char* CAST_MODES[] = {"NONE", "RINT", "FLOOR", "CEIL", "ROUND", "TRUNC", "ODD", "HYBRID"};
constexpr int CAST_NONE = 0, CAST_RINT = 1, CAST_MODE_COUNT = 8;

// One bit for each dtype's code.
[[gnu::noinline]] uint64_t lookUpTypes(const char* entry)
{
    const std::vector<Fields>& lines = setupLines("instruction");
    uint64_t types = lines.empty() ? ~0ULL : 0;
    for (const Fields& fields : lines) {
        if (fields[0] == entry) types = strtoull(fields[1].c_str(), nullptr, 10);
    }
    return types;
}

uint64_t offeredTypes(const char* entry)
{
    // An entry's name is a literal, so its address will do as a key.
    static struct {
        const char* entry;
        uint64_t types;
    } recent[512];
    auto& cached = recent[uintptr_t(entry) % 512];
    if (cached.entry != entry) cached = {entry, lookUpTypes(entry)};
    return cached.types;
}

// For each pair, one bit for each RoundMode. A pair that is listed with none is scaled by SetDeqScale.
struct Conversions {
    static constexpr uint16_t LISTED = 1 << CAST_MODE_COUNT;
    uint16_t modes[DTYPE_CODES][DTYPE_CODES] = {};
    bool isKnown = !setupLines("conversion").empty();
    bool emulatesFloat64 = setupNumber("emulates_float64");

    Conversions()
    {
        for (const Fields& fields : setupLines("conversion"))
            modes[stoi(fields[0])][stoi(fields[1])] = LISTED | stoi(fields[2]);
    }
};

const Conversions& chipConversions()
{
    static const Conversions conversions;
    return conversions;
}

// A float32 result never saturates, and an integer that grows always does.
Overflow castOverflow(DType source, DType target, bool saturates)
{
    const uint64_t control = core->registers.control;
    if (control & OVERRIDES_CASTS) saturates = !(control & (isInteger(target) ? INTEGER_CASTS_WRAP : FLOATS_OVERFLOW));
    if (isInteger(target)) return {saturates || (isInteger(source) && bitsOf(source) < bitsOf(target))};
    saturates &= kindOf(partOf(target)) == Kind::FLOAT && bitsOf(partOf(target)) < 32;
    const bool keepsNan = control & FLOAT8_KEEPS_NAN && bitsOf(target) == 8 && target != DType::hifloat8;
    return {saturates, saturates && !keepsNan};
}

// CANN's source takes CAST_NONE for CAST_RINT on these pairs, even on a chip whose reference does not list it.
bool defaultsToRint(DType source, DType target)
{
    if (source == DType::float16) return isInteger(target) && bitsOf(target) <= 8;
    return (source == DType::int16 && target == DType::float16) || (source == DType::int32 && target == DType::float32);
}

void append(std::string& list, const std::string& item) { list += (list.empty() ? "" : ", ") + item; }

void reportCast(const Call& call, const Conversions& conversions, DType source, DType target, int mode)
{
    const auto& from = conversions.modes[int(source)];
    std::string offered;
    if (from[int(target)]) {
        for (int other = 0; other < CAST_MODE_COUNT; ++other) {
            if (from[int(target)] >> other & 1) append(offered, text("CAST_%s", CAST_MODES[other]));
        }
        return fault("unsupported_cast", call.site, "on %s, Cast from %s to %s takes %s, not CAST_%s",
                     setup.family.c_str(), nameOf(source), nameOf(target), offered.c_str(), CAST_MODES[mode]);
    }
    for (int other = 0; other < DTYPE_CODES; ++other) {
        if (from[other]) append(offered, nameOf(DType(other)));
    }
    fault("unsupported_cast", call.site, "on %s, there is no Cast from %s to %s; %s becomes %s", setup.family.c_str(),
          nameOf(source), nameOf(target), nameOf(source), offered.empty() ? "nothing" : offered.c_str());
}

[[gnu::noinline]] void reportType(const Call& call, const char* entry, DType type)
{
    std::vector<std::string> names;
    for (int code = 0; code < DTYPE_CODES; ++code) {
        if (hasInstruction(entry, DType(code))) names.push_back(nameOf(DType(code)));
    }
    std::sort(names.begin(), names.end());
    std::string offered;
    for (const std::string& name : names) append(offered, name);
    const int length = strcspn(entry, ".");
    if (names.empty()) {
        fault("missing_call", call.site, "on %s, %.*s does not exist", setup.family.c_str(), length, entry);
    } else {
        fault("unsupported_dtype", call.site, "on %s, %.*s takes %s, not %s; cast first", setup.family.c_str(), length,
              entry, offered.c_str(), nameOf(type));
    }
}

}  // namespace

bool hasInstruction(const char* entry, DType type) { return offeredTypes(entry) >> int(type) & 1; }

bool requireInstruction(const Call& call, const char* entry, DType type)
{
    if (hasInstruction(entry, type)) return true;
    reportType(call, entry, type);
    return false;
}

bool requireCall(const char* entry, DType type, Site site)
{
    return hasInstruction(entry, type) || requireInstruction({entry, SCALAR, siteId(site)}, type);
}

bool hasCastMode(DType source, DType target, int mode)
{
    return mode < CAST_MODE_COUNT && chipConversions().modes[int(source)][int(target)] >> mode & 1;
}

Formula castFormula(const Call& call, DType source, DType target, int mode, bool saturates)
{
    const Conversions& conversions = chipConversions();
    mode &= CAST_MODE_COUNT - 1;
    const uint16_t modes = conversions.modes[int(source)][int(target)];
    if (mode == CAST_NONE && modes >> CAST_RINT & 1 && defaultsToRint(source, target)) mode = CAST_RINT;
    if (conversions.isKnown && modes != Conversions::LISTED && !(modes >> mode & 1)) {
        reportCast(call, conversions, source, target, mode);
    }
    Formula formula = {Primitive::cast, {}, Rounding(mode - 1), castOverflow(source, target, saturates)};
    if (mode == CAST_NONE || (formula.rounding == Rounding::HYBRID && target != DType::hifloat8)) {
        formula.rounding = target == DType::hifloat8 ? Rounding::ROUND : Rounding::RINT;
    }
    if (modes == Conversions::LISTED) {
        formula.method = Formula::SCALED;
        formula.scale = core->registers.dequantScale;
    } else if (source == target && kindOf(partOf(source)) == Kind::FLOAT) {
        formula.method = Formula::TO_WHOLE;
    } else if (source == DType::float64 && kindOf(target) == Kind::FLOAT && conversions.emulatesFloat64) {
        formula.method = Formula::EMULATED;
        formula.rounding = Rounding::RINT;
    }
    return formula;
}

}  // namespace opsmith
