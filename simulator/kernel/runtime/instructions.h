// Checks each call's operands, then hands it to the numpy machine.
#pragma once
#include "buffers.h"
#include "global_memory.h"

namespace opsmith {

// Scalar stores to global memory are made here and now; the machine hears of them in runs.
struct StoredRun {
    int region;
    long start, end;
};
List<StoredRun> storedRuns;

void announceStores()
{
    for (const StoredRun& run : storedRuns) {
        Instruction& stored = trace.append("Stored", run.start - regions[run.region].start);
        stored.operands[0].buffer = run.region;
        stored.options[0] = run.end - run.start;
    }
    storedRuns.size = 0;
}

void noteStore(int region, long start, long end)
{
    for (long age = 1; age <= least(storedRuns.size, 4); ++age) {
        StoredRun& run = storedRuns[storedRuns.size - age];
        if (run.start <= start && start <= run.end) {
            run.end = most(run.end, end);
            return;
        }
    }
    if (storedRuns.size == 1024) announceStores();
    storedRuns.add({region, start, end});
}

void send(const Instruction& instruction)
{
    announceStores();
    trace.append("") = instruction;
    trace.pending = true;
    if (core->exposed) drain();
}

int lastLane(const Lanes& lanes, int lanesPerRepeat)
{
    int lane = lanesPerRepeat - 1;
    // Types narrower than 16 bits have more lanes than the mask has bits; it covers them in groups.
    int group = most(1, lanesPerRepeat / 128);
    while (lane >= 0 && !(lanes.mask[lane / group / 64] >> (lane / group % 64) & 1)) --lane;
    return lane;
}

// Calls `visit` with the bytes of `repeats` repeats, from repeat `first` on, of `lanes` lanes each.
template <typename Visit>
void forEachSpan(const Operand& operand, long first, long repeats, long lanes, Visit visit)
{
    if (repeats <= 0 || lanes <= 0) return;
    long start = operand.address + first * operand.repeatStride, bytes = (lanes * operand.bits + 7) / 8;
    long step = operand.blockStride == BLOCK_BYTES ? bytes : BLOCK_BYTES;
    for (long done = 0; done < bytes; done += step) {
        visit(Span{start + done / BLOCK_BYTES * operand.blockStride, least(step, bytes - done), repeats, operand.repeatStride});
    }
}

void issue(Instruction& instruction, Site site)
{
    uint32_t at = instruction.site = siteId(site);
    const Lanes& lanes = instruction.lanes;
    long perRepeat = instruction.lanesPerRepeat;
    bool masked = lanes.count == BY_LANES;
    long active = masked ? lastLane(lanes, perRepeat) + 1 : 0;
    long elements = masked ? active * lanes.repeats : lanes.count;
    if (elements == 0) return;
    // With a stride of 0, an absurd count would stay in bounds.
    if (elements < 0 || elements > setup.slotBytes) {
        return fault("out_of_bounds", at, "%s is given a count of {n:%ld}", instruction.name, elements);
    }
    bool runs = true;
    for (int i = 3; i >= 0; --i) {
        Operand& operand = instruction.operands[i];
        if (operand.role == UNUSED) continue;
        if (operand.repeatStride < 0 || operand.blockStride < 0) {
            return fault("out_of_bounds", at, "%s is given a negative stride", instruction.name);
        }
        operand.address -= int64_t(setup.memory);
        int alignment = operand.alignment;
        auto visit = [&](const Span& span) {
            bool writes = operand.role == WRITTEN || operand.role == UPDATED || operand.role == COMPACTED;
            runs &= accessLocal(VECTOR, operand.buffer, span, writes, alignment, instruction.name, at);
            alignment = 1;
        };
        if (operand.role == INDEXED || operand.role == COMPACTED) {
            // The machine is told how far it may go.
            visit({operand.address, 1});
            if (!runs) return;
            const Buffer& buffer = core->buffers[operand.buffer];
            long end = least(buffer.start + buffer.bytes, core->base + setup.slotBytes);
            operand.elements = most(0, end - operand.address) * 8 / operand.bits;
        } else if (operand.elements != BY_LANES) {
            long repeats = !operand.eachRepeat ? 1 : masked ? lanes.repeats : (elements + perRepeat - 1) / perRepeat;
            visit({operand.address, (operand.elements * operand.bits + 7) / 8, repeats, operand.repeatStride});
        } else if (masked) {
            forEachSpan(operand, 0, lanes.repeats, active, visit);
        } else {
            forEachSpan(operand, 0, elements / perRepeat, perRepeat, visit);
            forEachSpan(operand, elements / perRepeat, 1, elements % perRepeat, visit);
        }
        if (runs) operand.buffer = core->buffers[operand.buffer].site;
    }
    if (!strcmp(instruction.name, "Select") && instruction.options[0]) core->selectSite = at;  // modes 1 and 2
    ++core->work.vectorCalls;
    core->work.vectorElements += elements;
    if (runs) send(instruction);
}

// Fills in one end of a transfer. A global address goes in `immediate`, as an offset in its region.
bool describeEnd(const Transfer& transfer, bool writes, Pipe pipe, Instruction& instruction)
{
    const Transfer::End& end = writes ? transfer.to : transfer.from;
    Span span = {end.address - setup.memory, transfer.rowBytes, transfer.rows, end.pitch};
    Operand& operand = instruction.operands[writes ? 0 : 1];
    operand = {span.start, 0, end.pitch, 0, 0, transfer.dtype, transfer.bits, writes ? WRITTEN : READ};
    if (end.global) {
        Use::Kind kind = !writes ? Use::READS : core->registers.atomic ? Use::ACCUMULATES : Use::WRITES;
        operand.buffer = accessGlobal(pipe, span, kind, transfer.name, instruction.site);
        operand.address = -1;
        instruction.immediate = span.start - regions[operand.buffer].start;
        return true;
    }
    if (transfer.filler) span.bytes = wholeBlocks(transfer.leftBytes + span.bytes + transfer.rightBytes);
    if (!accessLocal(pipe, end.buffer, span, writes, BLOCK_BYTES, transfer.name, instruction.site)) return false;
    operand.buffer = core->buffers[end.buffer].site;
    return true;
}

void transfer(const Transfer& transfer, Site site)
{
    Instruction instruction = {};
    uint32_t at = instruction.site = siteId(site);
    if (transfer.droppedBytes) {
        int region = transfer.to.global ? regionNear(transfer.to.address - setup.memory) : -1;
        if (isNews("dropped", at, region)) {
            logEvent("dropped\t%u\t%ld\t%d\t%ld\n", at, core->index, region, long(transfer.droppedBytes));
        }
    }
    if (transfer.rows <= 0 || transfer.rowBytes <= 0) return;
    if (transfer.rows > 4095) {
        fault("unsupported_instruction", at, "%s moves {n:%ld} blocks, but blockCount is at most 4,095", transfer.name,
              long(transfer.rows));
    }
    if (transfer.leftBytes > BLOCK_BYTES || transfer.rightBytes > BLOCK_BYTES) {
        fault("unsupported_instruction", at, "%s pads %d B on the left and %d B on the right, but each is at most 32 B",
              transfer.name, transfer.leftBytes, transfer.rightBytes);
    }
    strncpy(instruction.name, transfer.name, sizeof instruction.name - 1);
    instruction.lanes = {transfer.rowBytes, transfer.rows, {transfer.fillValue}};
    Pipe pipe = transfer.from.global ? LOAD : transfer.to.global ? STORE : VECTOR;
    bool runs = describeEnd(transfer, false, pipe, instruction);
    runs &= describeEnd(transfer, true, pipe, instruction);
    instruction.options[0] = transfer.filler;
    instruction.options[1] = transfer.leftBytes;
    instruction.options[2] = transfer.rightBytes;
    if (pipe == STORE && core->registers.atomic) {
        instruction.options[3] = core->registers.atomic;
        instruction.operands[0].dtype = core->registers.atomicDtype;
    }
    ++core->work.copies;
    if (pipe != VECTOR) (pipe == LOAD ? core->work.bytesIn : core->work.bytesOut) += transfer.rows * transfer.rowBytes;
    trace.storesPending |= runs && pipe == STORE;
    if (runs) send(instruction);
}

void fillGlobal(uint8_t* address, int64_t count, uint64_t value, int bytes, Site site)
{
    if (count <= 0) return;
    barrier(EVERY_PIPE);
    drain();
    Span span = {address - setup.memory, count * bytes};
    int index = accessGlobal(STORE, span, Use::WRITES, "Fill", siteId(site));
    const Region& region = regions[index];
    long end = least(span.high(), region.start + region.bytes);
    if (span.start >= region.start && span.start < end) {
        for (long at = span.start; at + bytes <= end; at += bytes) memcpy(setup.memory + at, &value, bytes);
        noteStore(index, span.start, end);
    }
    core->work.bytesOut += span.bytes;
    barrier(EVERY_PIPE);
}

// Where a scalar access that is out of bounds goes instead.
void* nowhere()
{
    static uint64_t spare[2];
    return memset(spare, setup.poison, sizeof spare);
}

// A value cannot be followed through the kernel's own C++, so Python settles whether it mattered.
void noteJunkRead(Place place, long address, uint32_t site)
{
    if (!isNews("junk", site)) return;
    logEvent("junk\t%u\t%ld\tbyte {n:%ld} of {%s:%u}\n", site, core->index, address - place.start, place.kind, place.id);
}

void* localScalar(View view, int64_t offset, int bytes, Role role, Site site)
{
    uint32_t at = siteId(site);
    bool writes = role == WRITTEN;
    const char* call = writes ? "SetValue" : "GetValue";
    Span span = {view.address - setup.memory + offset, bytes};
    Buffer* buffer = bufferOf(view.buffer, call, at);
    if (!buffer || !checkBounds(*buffer, span, writes, call, at)) return nowhere();
    Place place = {"buffer", buffer->site, buffer->start};
    checkScalar(span, writes, place, buffer->bytes, buffer->quietAt, at);
    ++core->work.scalarAccesses;
    if ((role == READ ? trace.toBeWritten : trace.toBeUsed).meets(span.start, span.high())) drain();
    uint8_t* junk = setup.memory + setup.planeBytes() + span.start;
    if (role != WRITTEN && (junk[0] | junk[bytes - 1])) noteJunkRead(place, span.start, at);
    if (role != READ) memset(junk, 0, bytes);
    return setup.memory + span.start;
}

void* globalScalar(uint8_t* address, int bytes, Role role, Site site)
{
    uint32_t at = siteId(site);
    bool writes = role == WRITTEN;
    Span span = {address - setup.memory, bytes};
    int index = regionNear(span.start);
    Region& region = regions[index];
    if (!checkBounds(index, span, writes, 0, writes ? "SetValue" : "GetValue", at)) return nowhere();
    Place place = {"region", uint32_t(index), region.start};
    checkScalar(span, writes, place, region.bytes, region.quietAt, at);
    ++core->work.scalarAccesses;
    if (role != READ || region.written) drain();
    noteSpan(index, span, writes ? Use::WRITES : Use::READS, at);
    if (writes) noteStore(index, span.start, span.high());
    if (!writes && region.fresh && !memcmp(address, nowhere(), bytes)) noteJunkRead(place, span.start, at);
    return address;
}

}  // namespace opsmith
