// Buffers, queues, and single values in memory.
#pragma once
#include "opsmith/abi/core.h"

namespace opsmith {

constexpr int MAX_BUFFERS = 64;

// A stretch of one memory that InitBuffer hands out from its start.
struct Pool {
    int64_t start;
    int64_t end;
    int64_t cursor;
    Space space = Space::UB;
    int32_t buffers = 0, maxBuffers = MAX_BUFFERS;
};

// `count` equal buffers from `first` on, and those of them that wait for DeQue.
struct Queue {
    Pipe producer;
    Pipe consumer;
    int32_t depth;
    int32_t first = NO_BUFFER;
    int32_t count = 0;
    int32_t next = 0;
    int32_t waiting = 0;
    int32_t line[MAX_BUFFERS] = {};
};

void openPipe(void* pipe, const Pool& pool, Site site);
// Its queues and buffers end with it.
void closePipe(void* pipe);
// A LocalMemAllocator hands out its memory from the start.
void openAllocator(void* allocator, Space space, Site site);
void closeAllocator(void* allocator, Space space);

Pool wholeMemory(Space space);
// Returns the first of `count` new buffers.
int32_t allocateBuffers(Pool& pool, int count, int64_t bytes, Site site);
Pool allocatePool(Pool& parent, int64_t bytes, Site site);
Pool sharePool(const Pool& shared, int64_t bytes, Site site);
void resetPool(Pool& pool);
View viewOf(int32_t buffer);
// Of a TBuf. A negative size stands for all of it.
View viewOfPart(int32_t buffer, int64_t offset, int64_t bytes, Site site);
View viewAt(Space space, int64_t offset, int64_t bytes, Site site);
// The tensor reaches this far, whatever its size says. One that was placed with more room gives the rest back.
View boundedView(View view, int64_t bytes, Site site);
View compareRegister();
View viewOfPointer(const void* pointer, Space space);

// What a kernel can ask of the buffer behind a tensor.
struct BufferLabels {
    uint8_t position = 0;  // a TPosition
    int32_t userTag = 0;
};
BufferLabels& labelsOf(int32_t buffer);

void initQueue(Pool& pool, Queue& queue, int count, int64_t bytes, Site site);
View allocTensor(Queue& queue, Site site);
void enqueue(Queue& queue, const View& view, Pipe from, Site site);
View dequeue(Queue& queue, Pipe to, Site site);
// A queue of depth 0 keeps no line, and is told which tensor to wait for.
void dequeueInPlace(Queue& queue, const View& view, Site site);
void freeTensor(Queue& queue, const View& view, Site site);
void freeEvents(Queue& queue);
bool hasIdleBuffer(const Queue& queue);

// An address for the kernel's own pointers, which remembers the buffer that it came from.
uint8_t* pointerTo(const View& view);

void getValue(void* value, const View& view, int64_t offset, int bytes, Site site);
void setValue(const View& view, int64_t offset, const void* value, int bytes, Site site);
void getValue(void* value, const uint8_t* global, int bytes, Site site);
void setValue(uint8_t* global, const void* value, int bytes, Site site);
// The same, past the data cache.
void loadUncached(void* value, const uint8_t* global, int bytes, Site site);
void storeUncached(uint8_t* global, const void* value, int bytes, Site site);
void flushLine(const uint8_t* global);
void flushCache();
// For DumpTensor, which is no access of the kernel's. False if the bytes are out of bounds.
bool peek(void* value, const uint8_t* address, int bytes);

}  // namespace opsmith
