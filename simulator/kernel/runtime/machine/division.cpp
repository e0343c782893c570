// An integer division by zero traps on x86-64. So the handler finishes the instruction.
// By zero it gives all ones, as the vendor's goldens of FloorMod and TruncateDiv expect of their threads.
#include "division.h"

#include <signal.h>
#include <ucontext.h>

#include "overflow.h"
#include "setup.h"

namespace opsmith {

#if defined(__x86_64__) && defined(__linux__)
namespace {

struct sigaction crashAction;
bool isAllowed;

// Of a `div` or `idiv` of 32 or 64 bits, or else 0.
int divisionLength(const uint8_t* code)
{
    const int prefix = (code[0] & 0xF0) == 0x40;
    const int operand = code[prefix + 1], mode = operand >> 6;
    if (code[prefix] != 0xF7 || (operand >> 3 & 7) < 6) return 0;
    const int hasIndex = mode != 3 && (operand & 7) == 4;
    const bool isAbsolute = mode == 0 && (code[prefix + 1 + hasIndex] & 7) == 5;
    return prefix + 2 + hasIndex + (mode == 1 ? 1 : mode == 2 || isAbsolute ? 4 : 0);
}

void finishDivision(int, siginfo_t*, void* context)
{
    greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
    const uint8_t* code = reinterpret_cast<const uint8_t*>(registers[REG_RIP]);
    const bool goesOn = core && (isAllowed || (isThreadRunning && isThreadRunning()));
    const int length = goesOn ? divisionLength(code) : 0;
    if (!length) {
        sigaction(SIGFPE, &crashAction, nullptr);  // which gets the signal when the instruction is tried again
        return;
    }
    registers[REG_RIP] += length;
    if (overflowingDivisions) {
        --overflowingDivisions;
        registers[REG_RDX] = 0;  // the quotient wraps to the dividend, which is in its place
        return;
    }
    const bool isWide = (code[0] & 0xF8) == 0x48;
    registers[REG_RAX] = registers[REG_RDX] = isWide ? -1 : greg_t(UINT32_MAX);
    fault("division_by_zero", siteOfReturn(code + length),
          "this divides an integer by zero, which the reference leaves open; it gives all ones here");
}

}  // namespace

void catchDivisions()
{
    if (crashAction.sa_flags) return;
    isAllowed = setupNumber("allows_division_by_zero");
    struct sigaction action = {};
    action.sa_sigaction = finishDivision;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGFPE, &action, &crashAction);
}
#else
void catchDivisions() {}
#endif

}  // namespace opsmith
