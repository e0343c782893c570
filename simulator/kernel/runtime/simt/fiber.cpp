// The fortified longjmp refuses to change stacks.
#undef _FORTIFY_SOURCE
#include "fiber.h"

#include <sys/mman.h>
#include <ucontext.h>

#include "machine/memory.h"

namespace opsmith::simt {

constexpr size_t STACK_BYTES = 256 << 10, GUARD_BYTES = 64 << 10;

static jmp_buf caller;
static Fiber* booting;

Fiber::Fiber(void (*entry)()) : entry(entry)
{
    void* mapped =
        mmap(nullptr, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapped == MAP_FAILED) outOfMemory();
    mprotect(mapped, GUARD_BYTES, PROT_NONE);
    ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_sp = mapped;
    context.uc_stack.ss_size = STACK_BYTES;
    makecontext(&context, boot, 0);
    booting = this;
    if (!_setjmp(caller)) setcontext(&context);
}

// This frame is never left, so the fiber can start from it again and again.
void Fiber::boot()
{
    Fiber* volatile fiber = booting;
    if (!_setjmp(fiber->beginning)) _longjmp(caller, 1);
    fiber->entry();
    __builtin_trap();
}

void Fiber::enter(jmp_buf where)
{
    if (!_setjmp(caller)) _longjmp(where, 1);
}

void Fiber::pause()
{
    if (!_setjmp(paused)) _longjmp(caller, 1);
}

}  // namespace opsmith::simt
