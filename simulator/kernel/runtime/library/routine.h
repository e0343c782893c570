// One high-level call while it runs. It reads its sources, uses its work buffer, and then writes its results.
#pragma once
#include "array.h"
#include "machine/work_buffer.h"
#include "opsmith/abi/library.h"
#include "opsmith/work_sizes.h"

namespace opsmith::library {

int chipArch();
// There the calls need less room than the host says, and most can work in place.
inline bool worksInRegisters() { return chipArch() == work::ASCEND950; }

// Whether the reference lets a result take the place of a source.
enum class InPlace : uint8_t {
    REFUSED,
    UNDOCUMENTED,  // the reference forbids it, but CANN's source reads each lane before it writes it
    ALLOWED,
};

class Routine {
public:
    // `entry` is the chip profile's, if that is not the call's name.
    Routine(const Request& request, DType type, int64_t rows, int64_t columns, const char* entry = nullptr);
    // False if there is nothing to compute.
    explicit operator bool() const { return hasWork; }

    // Reports an argument unless `holds`. `takes` is what the call takes instead.
    [[gnu::format(printf, 3, 4)]] bool expect(bool holds, const char* takes, ...) const;
    bool expectWholeBlocks(int64_t elements, DType type) const;
    // The vendor's checks compare counts with GetSize, whatever the buffer holds.
    void expectRoom(const View& view, DType type, int64_t count) const;
    void expectSameSize(const View& a, const View& b) const;

    Bytes read(const View& view, const Span& span, int alignment = BLOCK_BYTES);
    Array load(const Matrix& matrix, int alignment = BLOCK_BYTES);
    Array load(const View* view, DType type, int64_t count) { return load({view, type, 1, count, count}); }
    // A scalar gives one element.
    Array load(const Operand& operand, int64_t count);

    // Comes once, between the reads and the writes.
    void useWork(const WorkNeed& need);
    void useWork(const work::Size& size) { useWork(WorkNeed{size.least}); }
    // For a source that the call was allowed to reuse.
    void overwrite(const View& source, const Span& span) const;
    // On the chips where Select has scratch space, so has a call that is built on it.
    void useSelect() const { core->reserveSite = call.site; }

    Bytes write(const View& view, const Span& span, InPlace inPlace, int alignment = BLOCK_BYTES);
    void store(const View& view, const Array& values, InPlace inPlace, int64_t pitch = 0, int alignment = BLOCK_BYTES);

    const Request& request;
    Call call;

private:
    struct Footprint {
        const uint8_t* start;
        Span span;
        Place place;

        bool overlaps(const Footprint& other) const;
    };
    Bytes reach(const View& view, const Span& span, Use use, int alignment) const;
    void reportSharedWork(Place place, const char* role) const;

    std::vector<Footprint> sources, results;
    Footprint work = {};
    bool hasWork;
};

}  // namespace opsmith::library
