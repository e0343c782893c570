// What the stand-in API asks of the runtime. trace.py reads Instruction, field for field.
#pragma once
#include <stddef.h>
#include <stdint.h>

namespace opsmith {

// A line of the user's code. As a default argument it is evaluated where the call is written.
class Site {
public:
    static constexpr Site here(const char* file = __builtin_FILE(), int line = __builtin_LINE())
    {
        return Site(file, line);
    }
    const char* file;
    int line;

private:
    constexpr Site(const char* file, int line) : file(file), line(line) {}
};
#define OPSMITH_SITE opsmith::Site site = opsmith::Site::here()

constexpr int BLOCK_BYTES = 32;
constexpr int REPEAT_BYTES = 256;
constexpr int NO_BUFFER = -1;
constexpr int64_t BY_LANES = -1;

enum Pipe : uint8_t { SCALAR, VECTOR, LOAD, STORE, EVERY_PIPE };
// INDEXED is read, and COMPACTED written, as far as values decide that only the machine sees.
enum Role : uint8_t { UNUSED, READ, WRITTEN, UPDATED, INDEXED, COMPACTED };
enum Atomic : uint8_t { PLAIN, ATOMIC_ADD, ATOMIC_MAX, ATOMIC_MIN };

struct Operand {
    int64_t address;
    int64_t elements;  // packed from `address`; BY_LANES: the instruction's lanes, strided
    int64_t repeatStride;  // in bytes
    int32_t blockStride;  // in bytes
    int32_t buffer;
    int16_t dtype;
    int16_t bits;
    Role role;
    uint8_t alignment;
    bool eachRepeat;  // `elements` come once for each repeat, `repeatStride` apart
    uint8_t padding;
};

// The lanes that a vector call works on: the first `count`, or those of `mask` in each repeat.
struct Lanes {
    int64_t count;
    int64_t repeats;
    uint64_t mask[2];
};

struct Instruction {
    // The one field that changes from tile to tile; the machine plans on all the others, once.
    int64_t immediate;
    char name[24];
    uint32_t site;
    int32_t lanesPerRepeat;
    Lanes lanes;
    int64_t options[4];
    Operand operands[4];
};

// Rows of bytes that move between global memory and the unified buffer, or within the latter.
struct Transfer {
    struct End {
        uint8_t* address;
        int64_t pitch;
        int32_t buffer;
        bool global;
    };
    enum Filler : uint8_t { NO_FILLER, JUNK, VALUE, FIRST_ELEMENT };

    const char* name;
    End to;
    End from;
    int16_t dtype;
    int16_t bits;
    int64_t rows;
    int64_t rowBytes;
    int64_t droppedBytes;
    Filler filler;
    int32_t leftBytes;
    int32_t rightBytes;
    uint64_t fillValue;
};

struct Registers {
    Lanes mask = {BY_LANES, 0, {~0ULL, ~0ULL}};
    bool maskCounts = false;
    Atomic atomic = PLAIN;
    int16_t atomicDtype = 0;
    bool padValueSet = false;
    uint64_t padValue = 0;
    float dequantScale = 1;
    void* pipe = nullptr;
};

// A stretch of the unified buffer that InitBuffer hands out from its start.
struct Pool {
    int64_t start;
    int64_t end;
    int64_t cursor;
};

// `count` equal buffers from `first` on, and those of them that wait for DeQue.
struct Queue {
    static constexpr int MAX_BUFFERS = 64;
    Pipe producer;
    Pipe consumer;
    int32_t depth;
    int32_t first = NO_BUFFER;
    int32_t count = 0;
    int32_t next = 0;
    int32_t waiting = 0;
    int32_t line[MAX_BUFFERS] = {};
};

struct View {
    uint8_t* address = nullptr;
    uint32_t bytes = 0;
    int32_t buffer = NO_BUFFER;
};

int64_t coreIndex();
int64_t coreCount();
Registers& registers();
uint8_t* userWorkspace();
uint8_t* systemWorkspace();
void trap(const char* message, Site site);

void issue(Instruction& instruction, Site site);
void transfer(const Transfer& transfer, Site site);
void fillGlobal(uint8_t* address, int64_t count, uint64_t value, int bytes, Site site);
// Waits for the machine, and returns what the last instruction with a scalar result left.
uint64_t drain();
void* localScalar(View view, int64_t offset, int bytes, Role role, Site site);
void* globalScalar(uint8_t* address, int bytes, Role role, Site site);
uint8_t* exposeLocal(View view);

Pool wholeUnifiedBuffer();
int32_t carve(Pool& pool, int count, int64_t bytes, Site site);
Pool carvePool(Pool& parent, int64_t bytes, Site site);
void resetPool(Pool& pool);
View viewOf(int32_t buffer);
View compareRegister();
View viewAt(int64_t offset, int64_t bytes, Site site);
void initQueue(Pool& pool, Queue& queue, int count, int64_t bytes, Site site);
View allocate(Queue& queue, Site site);
void enqueue(Queue& queue, View view, Pipe from, Site site);
View dequeue(Queue& queue, Pipe to, Site site);
void release(Queue& queue, View view, Site site);
void releaseEvents(Queue& queue);
bool hasIdleBuffer(const Queue& queue);

int takeEvent(Pipe from, Pipe to, bool keep, Site site);
void returnEvent(Pipe from, Pipe to, int id);
void setFlag(Pipe from, Pipe to, int id, Site site);
void waitFlag(Pipe from, Pipe to, int id, Site site);
void barrier(Pipe pipe);
void syncCores(int usedCores, Site site);

// Defined by the entry file that is written for each build.
void runKernel(uint8_t** arguments);

}  // namespace opsmith
