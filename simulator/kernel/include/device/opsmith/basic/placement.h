// A local tensor's place as CANN keeps it, in the member address_. Libraries make tensors by assigning to its fields.
#pragma once
#include "opsmith/abi/basic.h"
#include "opsmith/abi/buffers.h"
#include "opsmith/basic/positions.h"

namespace AscendC {

using TBufHandle = uint8_t*;

// The address is an offset into the memory, or comes from GetPhyAddr.
struct TBuffAddr {
    uint32_t dataLen = 0, bufferAddr = 0;
    TBufHandle bufferHandle = nullptr;
    uint8_t logicPos = 0;
};

}  // namespace AscendC

namespace opsmith {

inline TPosition positionOf(const View& view) { return TPosition(labelsOf(view.buffer).position); }

// A view whose position is not yet known has no buffer, and keeps only the offset.
inline uint32_t offsetInMemory(const View& view)
{
    const View whole = view.buffer == NO_BUFFER ? View() : viewOfPointer(nullptr, spaceOf(view));
    return uintptr_t(view.address) - uintptr_t(whole.address);
}

inline View viewOfPlace(const AscendC::TBuffAddr& place)
{
    View view = viewOfPointer(reinterpret_cast<void*>(uintptr_t(place.bufferAddr)), spaceAt(TPosition(place.logicPos)));
    if (place.dataLen) view.bytes = place.dataLen;
    if (positionOf(view) == TPosition::GM) labelsOf(view.buffer).position = place.logicPos;
    return view;
}

// Each field lies over the tensor's View, and reads or changes that.
union Placement {
    struct Address {
        operator uint32_t() const { return offsetInMemory(view); }
        void operator=(uint32_t address)
        {
            if (view.buffer == NO_BUFFER) {
                view.address = reinterpret_cast<uint8_t*>(uintptr_t(address));
            } else {
                view = viewOfPlace({view.bytes, address, nullptr, uint8_t(positionOf(view))});
            }
        }
        View view;
    } bufferAddr;
    struct Position {
        operator uint8_t() const { return uint8_t(positionOf(view)); }
        void operator=(uint8_t position)
        {
            if (view.buffer == NO_BUFFER || spaceOf(view) != spaceAt(TPosition(position)))
                view = viewOfPlace({view.bytes, offsetInMemory(view), nullptr, position});
        }
        View view;
    } logicPos;
    struct {
        uint8_t* start;
        uint32_t dataLen;
    };
    // The address tells the buffer, so a handle adds nothing.
    struct Handle {
        operator AscendC::TBufHandle() const { return nullptr; }
        void operator=(AscendC::TBufHandle) {}
    } bufferHandle;

    operator AscendC::TBuffAddr() const { return {dataLen, bufferAddr, nullptr, logicPos}; }
    void operator=(const AscendC::TBuffAddr& place) { bufferAddr.view = viewOfPlace(place); }
};

}  // namespace opsmith
