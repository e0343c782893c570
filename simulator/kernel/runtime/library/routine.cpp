#include "routine.h"

#include <stdarg.h>

#include <set>

#include "machine/buffers.h"
#include "machine/order.h"
#include "machine/repeats.h"
#include "machine/scheduler.h"
#include "machine/support.h"
#include "steps.h"

namespace opsmith::library {

int chipArch()
{
    static const int arch = setupNumber("npu_arch");
    return arch;
}

// An entry such as Broadcast.tiling is one form of the call Broadcast.
static const char* nameOfCall(const char* entry)
{
    static std::set<std::string> names;
    const char* dot = strchr(entry, '.');
    return dot ? names.emplace(entry, dot).first->c_str() : entry;
}

void refuseArgument(const Request& request, const char* takes)
{
    fault("invalid_argument", siteId(request.site), "%s takes %s", nameOfCall(request.name), takes);
}

Routine::Routine(const Request& request, DType type, int64_t rows, int64_t columns, const char* entry)
    : request(request), call(beginCall(nameOfCall(request.name), VECTOR, request.site))
{
    const bool isOffered = requireInstruction(call, entry ? entry : request.name, type);
    const int64_t count = std::min<double>(double(rows) * columns, INT64_MAX / 2);
    // Most of them compute in float32.
    const float pace = stepsOf(call.name) * timing::costs.libraryStep * (bitsOf(type) == 16 ? 2 : 1);
    hasWork =
        resolveExtent(call, {Extent::COUNT, true, count}, std::max(bitsOf(type), 8), 255, std::max(pace, 1.0f)).count &&
        rows > 0 && !setup.isTimeOnly && (isOffered || (bitsOf(type) >= 8 && kindOf(type) != Kind::COMPLEX));
}

bool Routine::expect(bool holds, const char* takes, ...) const
{
    if (holds) return true;
    char wanted[256];
    va_list arguments;
    va_start(arguments, takes);
    vsnprintf(wanted, sizeof wanted, takes, arguments);
    va_end(arguments);
    refuseArgument(request, wanted);
    return false;
}

bool Routine::expectWholeBlocks(int64_t elements, DType type) const
{
    const int64_t bytes = packedSize(type, elements);
    if (bytes % BLOCK_BYTES) {
        fault("misaligned", call.site, "%s is given rows of {n:%ld} B, which is not a multiple of 32 B; pad them",
              call.name, bytes);
    }
    return bytes % BLOCK_BYTES == 0;
}

void Routine::expectRoom(const View& view, DType type, int64_t count) const
{
    const int64_t bytes = packedSize(type, count);
    if (worksInRegisters() || bytes <= view.bytes || bytes > roomIn(view)) return;
    fault("operand_size", call.site, "%s is given {n:%ld} elements, but a tensor of %s whose GetSize is {n:%ld}; %s",
          call.name, count, nameOf(core->buffers[view.buffer].place), int64_t(view.bytes) * 8 / bitsOf(type),
          "make the tensor as large as the count");
}

void Routine::expectSameSize(const View& a, const View& b) const
{
    const Buffer *first = bufferOf(a, call.name, call.site), *second = bufferOf(b, call.name, call.site);
    if (!first || !second || a.bytes == b.bytes) return;
    fault("operand_size", call.site,
          "%s takes tensors of one size, but is given {n:%u} B of %s and {n:%u} B of %s; even them with SetSize",
          call.name, a.bytes, nameOf(first->place), b.bytes, nameOf(second->place));
}

Bytes Routine::reach(const View& view, const Span& span, Use use, int alignment) const
{
    const Bytes bytes = access(call, view, span, use, alignment);
    if (!bytes) stopCore();
    return bytes;
}

bool Routine::Footprint::overlaps(const Footprint& other) const
{
    auto end = [](const Footprint& of) { return of.start + (of.span.rows - 1) * of.span.pitch + of.span.bytes; };
    if (!span.bytes || !other.span.bytes || start >= end(other) || other.start >= end(*this)) return false;
    for (int64_t mine = 0, theirs = 0; mine < span.rows && theirs < other.span.rows;) {
        const uint8_t *a = start + mine * span.pitch, *b = other.start + theirs * other.span.pitch;
        if (a < b + other.span.bytes && b < a + span.bytes) return true;
        ++(a < b ? mine : theirs);
    }
    return false;
}

Bytes Routine::read(const View& view, const Span& span, int alignment)
{
    const Bytes bytes = reach(view, span, Use::READ, alignment);
    sources.push_back({bytes.data, span, bytes.place});
    return bytes;
}

Array Routine::load(const Matrix& matrix, int alignment)
{
    const int64_t rowSize = packedSize(matrix.type, matrix.columns), pitch = packedSize(matrix.type, matrix.pitch);
    const Bytes from = read(*matrix.view, {0, rowSize, matrix.rows, pitch}, alignment);
    // Elements narrower than a byte are widened as they come.
    const Array values(call, bitsOf(matrix.type) < 8 ? DType::float32 : matrix.type, matrix.rows, matrix.columns);
    for (int64_t row = 0; row < matrix.rows; ++row) {
        const Elements given = {from + row * pitch, matrix.type};
        if (values.type == matrix.type)
            move(call, values.at(row), given.bytes, rowSize);
        else
            computeLanes(call, {Primitive::cast}, {values.at(row), values.type}, &given, 1, matrix.columns);
    }
    return values;
}

Array Routine::load(const Operand& operand, int64_t count)
{
    if (operand.view && operand.blockStride == 0) return load({operand.view, operand.type, 1, 1, 1}, 1);
    if (operand.view) return load(operand.view, operand.type, count);
    const Array value(call, operand.type, 1, 1);
    memcpy(value.bytes.data, &operand.scalar, value.size());
    return value;
}

void Routine::reportSharedWork(Place place, const char* role) const
{
    fault("work_overlaps", call.site, "%s has its %s and its work buffer in the same bytes of %s; %s", call.name, role,
          nameOf(place), "give it a work buffer of its own");
}

void Routine::useWork(const WorkNeed& need)
{
    // The call is many instructions, with barriers between them.
    barrier(VECTOR);
    beginCall(call.name, VECTOR, call.site);
    if (!need.least) return;
    if (!request.work) return checkFreeRoom(call, need);
    if (!checkWorkSize(call, *request.work, need)) return;
    work = {request.work->address, touchedBy(need, *request.work)};
    for (const Footprint& source : sources) {
        if (work.overlaps(source)) return reportSharedWork(source.place, "source");
    }
    overwriteWork(call, *request.work, work.span);
}

void Routine::overwrite(const View& source, const Span& span) const { overwriteWork(call, source, span); }

Bytes Routine::write(const View& view, const Span& span, InPlace inPlace, int alignment)
{
    const Bytes bytes = reach(view, span, Use::WRITE, alignment);
    const Footprint result = {bytes.data, span, bytes.place};
    if (result.overlaps(work)) reportSharedWork(result.place, "destination");
    for (const Footprint& source : sources) {
        if (!result.overlaps(source) || (inPlace == InPlace::ALLOWED && source.start == result.start)) continue;
        if (source.start == result.start && (inPlace == InPlace::UNDOCUMENTED || worksInRegisters())) {
            fault("undocumented_in_place", call.site,
                  "%s writes over its source in %s, which the reference does not allow; use another destination",
                  call.name, nameOf(source.place));
        } else {
            fault("overlapping_operands", call.site,
                  "%s may not have its source and its destination in the same bytes of %s; use another destination",
                  call.name, nameOf(source.place));
        }
    }
    for (const Footprint& other : results) {
        if (!result.overlaps(other)) continue;
        fault("overlapping_operands", call.site, "%s puts two of its results in the same bytes of %s; keep them apart",
              call.name, nameOf(other.place));
    }
    results.push_back(result);
    return bytes;
}

void Routine::store(const View& view, const Array& values, InPlace inPlace, int64_t pitch, int alignment)
{
    const int64_t rowSize = values.columns * values.size(), step = pitch ? pitch * values.size() : rowSize;
    const Bytes to = write(view, {0, rowSize, values.rows, step}, inPlace, alignment);
    for (int64_t row = 0; row < values.rows; ++row) move(call, to + row * step, values.at(row), rowSize);
}

}  // namespace opsmith::library
