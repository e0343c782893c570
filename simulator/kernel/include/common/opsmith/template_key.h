// Template tiling keys: the host packs the entry's template arguments, and the kernel unpacks them.
#pragma once
#include <stddef.h>
#include <stdint.h>

#include <initializer_list>

#include "opsmith/dtype_table.h"

#define OPSMITH_C_DTYPE(name, code, bits) C_##name = code,
enum C_DataType { OPSMITH_DTYPES(OPSMITH_C_DTYPE) };
#define OPSMITH_C_FORMAT(name, code) C_##name = code,
enum C_Format { OPSMITH_FORMATS(OPSMITH_C_FORMAT) };

#define ASCENDC_TPL_1_BW 1
#define ASCENDC_TPL_2_BW 2
#define ASCENDC_TPL_4_BW 4
#define ASCENDC_TPL_8_BW 8
#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2
#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7
#define ASCENDC_TPL_AICORE 8
#define ASCENDC_TPL_VECTORCORE 9
#define ASCENDC_TPL_MIX_AICORE 10
#define ASCENDC_TPL_MIX_VECTOR_CORE 11
#define ASCENDC_TPL_INPUT(index) (index)
#define ASCENDC_TPL_OUTPUT(index) (index)

constexpr uint64_t INVALID_TILING_KEY = ~0ULL;

// A kernel unpacks its key while it is compiled. A host may be C++11, which cannot.
#if __cplusplus >= 201402L
#define OPSMITH_CONSTEXPR constexpr
#else
#define OPSMITH_CONSTEXPR
#endif

namespace opsmith {

// A key holds most arguments as they are, and an unsigned one as its place among the declared values.
struct KeyField {
    const char* name;
    int bits;
    int count = 0;
    uint64_t declared[258] = {};

    OPSMITH_CONSTEXPR KeyField(const char* name, int bits, std::initializer_list<uint64_t> words = {})
        : name(name), bits(bits)
    {
        for (uint64_t word : words) declared[count++] = word;
    }

    // The words are a form, then for ranges their number and each one's ends, then single values.
    OPSMITH_CONSTEXPR uint64_t valueAt(uint64_t place) const
    {
        if (!count) return place;
        int word = 1;
        for (uint64_t ranges = declared[0] == ASCENDC_TPL_UI_LIST ? 0 : declared[word++]; ranges; --ranges, word += 2) {
            uint64_t length = declared[word + 1] - declared[word] + 1;
            if (place < length) return declared[word] + place;
            place -= length;
        }
        return word + place < uint64_t(count) ? declared[word + place] : INVALID_TILING_KEY;
    }

    OPSMITH_CONSTEXPR bool lists(uint64_t value) const
    {
        uint64_t place = 0;
        while (valueAt(place) != value && valueAt(place) != INVALID_TILING_KEY) ++place;
        return valueAt(place) == value;
    }
};

template <size_t size>
OPSMITH_CONSTEXPR uint64_t unpackArgument(const KeyField (&fields)[size], uint64_t key, size_t index)
{
    for (size_t before = 0; before < index; ++before) key >>= fields[before].bits;
    return fields[index].valueAt(key & ~0ULL >> (64 - fields[index].bits));
}

template <size_t size>
OPSMITH_CONSTEXPR bool isDeclared(const KeyField (&fields)[size], uint64_t key)
{
    int bits = 0;
    for (size_t index = 0; index < size; bits += fields[index++].bits) {
        if (unpackArgument(fields, key, index) == INVALID_TILING_KEY) return false;
    }
    return bits >= 64 || key >> bits == 0;
}

template <size_t size>
uint64_t packArguments(const KeyField (&fields)[size], std::initializer_list<uint64_t> arguments)
{
    uint64_t key = 0;
    for (size_t index = 0, shift = 0; index < size && index < arguments.size(); shift += fields[index++].bits) {
        const KeyField& field = fields[index];
        uint64_t argument = arguments.begin()[index], place = field.count ? 0 : argument;
        for (; field.valueAt(place) != argument; ++place) {
            if (field.valueAt(place) != INVALID_TILING_KEY) continue;
            __builtin_printf("%lu is not a declared value of the template argument %s\n", (unsigned long)argument,
                             field.name);
            return INVALID_TILING_KEY;
        }
        key |= place << shift;
    }
    return key;
}

}  // namespace opsmith

#define ASCENDC_TPL_UINT_DECL(name, bits, ...) opsmith::KeyField(#name, bits, {__VA_ARGS__})
#define ASCENDC_TPL_BOOL_DECL(name, ...) opsmith::KeyField(#name, 1)
#define ASCENDC_TPL_DTYPE_DECL(name, ...) opsmith::KeyField(#name, 8)
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) opsmith::KeyField(#name, 8)
#define ASCENDC_TPL_FORMAT_DECL(name, ...) opsmith::KeyField(#name, 8)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) opsmith::KeyField(#name, 8)

// The selections say which kernels to build ahead of time. Here the one that is called is built,
// and entry.py reads them for the tiling struct that goes with its arguments.
#ifdef TILING_KEY_VAR
template <int code>
using TypeFromId = opsmith::Coded<code>;
#define ASCENDC_TPL_SEL(...) __opsmith_selections__ __VA_ARGS__ __opsmith_end__
#define ASCENDC_TPL_ARGS_DECL(op, ...) __opsmith_key_fields__ __VA_ARGS__ __opsmith_end__
#else
#define ASCENDC_TPL_SEL(...)
#define ASCENDC_TPL_ARGS_DECL(op, ...) static const opsmith::KeyField opsmithKeyFields[] = {__VA_ARGS__}
#define GET_TPL_TILING_KEY(...) opsmith::packArguments(opsmithKeyFields, {__VA_ARGS__})
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
#endif
