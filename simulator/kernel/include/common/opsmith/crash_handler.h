// Logs where the process was when it crashed or ran out of time, for Python to turn into a line.
#pragma once
#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

namespace opsmith {

inline int crashLog;
inline void (*beforeCrashReport)(), (*afterCrashReport)();

// The signal may have come in the middle of malloc, which dprintf would call again.
inline void logCrash(const char* format, long value = 0)
{
    char text[64];
    [[maybe_unused]] const ssize_t written = write(crashLog, text, snprintf(text, sizeof text, format, value));
}

inline void reportCrash(int signalNumber)
{
    if (beforeCrashReport) beforeCrashReport();
    void* frames[48];
    int depth = backtrace(frames, 48);
    Dl_info program;
    dladdr(reinterpret_cast<void*>(&reportCrash), &program);
    logCrash("\nsignal\t%ld", signalNumber);
    // Past this handler and the system's, the first frame is exact and the rest are return addresses.
    for (int i = 2; i < depth; ++i) {
        long offset = static_cast<char*>(frames[i]) - static_cast<char*>(program.dli_fbase);
        logCrash("\t%lx", offset - (i > 2));
    }
    logCrash("\n");
    if (afterCrashReport) afterCrashReport();
    _exit(1);
}

inline void installCrashHandler(int logFile)
{
    crashLog = logFile;
    void* frame;
    backtrace(&frame, 1);  // loads the unwinder while that is still safe
    static char room[1 << 17];
    stack_t stack = {};
    stack.ss_sp = room;
    stack.ss_size = sizeof room;
    sigaltstack(&stack, nullptr);
    struct sigaction action = {};
    action.sa_handler = reportCrash;
    action.sa_flags = SA_ONSTACK | SA_RESETHAND;
    const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGALRM};
    for (int signalNumber : fatal) sigaction(signalNumber, &action, nullptr);
    setvbuf(stdout, nullptr, _IOLBF, 0);
}

// An endless loop that prints must not fill the disk, nor outlive a caller that was killed.
inline void limitChild()
{
    const rlimit printed = {16 << 20, 16 << 20};
    setrlimit(RLIMIT_FSIZE, &printed);
    signal(SIGXFSZ, SIG_IGN);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}

}  // namespace opsmith
