// The runtime's links to Python: shared memory, the trace of instructions, and a log of events.
#pragma once
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "opsmith/abi.h"

namespace opsmith {

// The standard containers would double the time of a first build.
template <typename T>
struct List {
    T* items = nullptr;
    int64_t size = 0;
    int64_t capacity = 0;

    T& add(const T& item)
    {
        if (size == capacity) {
            capacity = capacity * 2 + 16;
            items = static_cast<T*>(realloc(static_cast<void*>(items), capacity * sizeof(T)));
        }
        return items[size++] = item;
    }
    T& operator[](int64_t index) { return items[index]; }
    T* begin() { return items; }
    T* end() { return items + size; }
};

inline long least(long a, long b) { return a < b ? a : b; }
inline long most(long a, long b) { return a > b ? a : b; }
inline long wholeBlocks(long bytes) { return (bytes + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES; }

// What memory.py laid out. Every address in the runtime is an offset into `memory`.
struct Setup {
    int traceFile, replyFile, logFile;
    uint8_t* memory;
    long blocks, slots, slotBytes, unifiedBytes, selectScratch, eventIds, poison;
    long userWorkspace, systemWorkspace;

    // The data of all slots is followed by their junk bits, and then by where the junk came from.
    long planeBytes() const { return slots * slotBytes; }
} setup;

long runningCore = 0;

template <typename... Values>
void logEvent(const char* format, Values... values)
{
    dprintf(setup.logFile, format, values...);
}

// A file's number and a line in one word. Python learns each file's name from the log.
uint32_t siteId(Site site)
{
    static List<const char*> files;
    int64_t file = 0;
    while (file < files.size && files[file] != site.file) ++file;
    if (file == files.size) {
        files.add(site.file);
        logEvent("file\t%ld\t%s\n", long(file + 1), site.file);
    }
    return uint32_t(file + 1) << 20 | site.line;
}

// True once for each topic, site and detail, so that a mistake in a loop is logged once.
bool isNews(const char* topic, uint32_t site, long detail = 0)
{
    struct Item {
        const char* topic;
        uint32_t site;
        long detail;
    };
    static List<Item> seen;
    for (Item& item : seen) {
        if (item.site == site && item.detail == detail && !strcmp(item.topic, topic)) return false;
    }
    seen.add({topic, site, detail});
    return true;
}

// Python spells out {at:site}, {buffer:site}, {region:index} and {n:number} in the message.
__attribute__((format(printf, 3, 4))) void fault(const char* kind, uint32_t site, const char* format, ...)
{
    if (!isNews(kind, site)) return;
    char message[4096];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    for (char* letter = message; *letter; ++letter) *letter = *letter == '\n' || *letter == '\t' ? ' ' : *letter;
    logEvent("fault\t%s\t%u\t%ld\t%s\n", kind, site, runningCore, message);
}

// The least stretch of addresses that covers all that were added.
struct Hull {
    long low = __LONG_MAX__, high = 0;

    void add(long start, long end) { low = least(low, start), high = most(high, end); }
    bool meets(long start, long end) const { return start < high && low < end; }
};

// Instructions go to the machine in batches; the kernel waits only when it needs a value back.
class Trace {
public:
    Instruction& append(const char* name, int64_t immediate = 0)
    {
        if (size == BATCH) flush();
        Instruction& instruction = batch[size++] = Instruction{};
        strncpy(instruction.name, name, sizeof instruction.name - 1);
        instruction.immediate = immediate;
        return instruction;
    }

    void flush()
    {
        const char* bytes = reinterpret_cast<const char*>(batch);
        for (size_t sent = 0, total = size * sizeof(Instruction); sent < total;) {
            ssize_t step = write(setup.traceFile, bytes + sent, total - sent);
            if (step < 0) _exit(1);
            sent += step;
        }
        size = 0;
    }

    uint64_t drain()
    {
        if (!pending) return result;
        append("Reply");
        flush();
        if (read(setup.replyFile, &result, sizeof result) != sizeof result) _exit(1);
        pending = storesPending = false;
        toBeUsed = toBeWritten = Hull();
        return result;
    }

    bool pending = false;  // the machine has yet to change memory
    bool storesPending = false;  // and some of it is global memory
    Hull toBeUsed, toBeWritten;  // of the unified buffer

private:
    static constexpr int BATCH = 128;
    Instruction batch[BATCH];
    int size = 0;
    uint64_t result = 0;
} trace;

uint64_t drain() { return trace.drain(); }

}  // namespace opsmith
