// A stack for a thread that may have to wait.
#pragma once
#include <setjmp.h>

namespace opsmith::simt {

// Unlike swapcontext, which saves the signal mask, a switch makes no system call.
class Fiber {
public:
    explicit Fiber(void (*entry)());

    // Each of these returns once the fiber pauses. `start` drops whatever it was doing.
    void start() { enter(beginning); }
    void resume() { enter(paused); }
    // Called on the fiber. Its entry ends with this too.
    void pause();

private:
    static void boot();
    void enter(jmp_buf where);

    void (*entry)();
    jmp_buf beginning, paused;
};

}  // namespace opsmith::simt
