#include "time_only.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "machine/scheduler.h"

namespace opsmith::timing {

namespace {

// The top byte of a made-up value. In every dtype, these are large and small numbers of both signs.
constexpr uint8_t OTHER_TOPS[] = {0x7B, 0xFB, 0x01};
uint8_t top;  // 0 in the run that is timed, whose values are all zero
uint64_t madeUp, addresses;
bool hasSkipped;
clock_t startedAt;

uint64_t fingerprint()
{
    uint64_t sum = addresses;
    for (const SourceLine* line : usedLines) {
        // A copy's cycles grow as the graph is played.
        const uint64_t work = line->bytes ? line->bytes : line->cycles;
        sum += mixed(mixed(mixed(line->site) + line->calls) + work);
    }
    return sum;
}

// The process is silent, and ends at any fault of the processor's, or once it has taken far longer than the first run.
bool doesTheSame(uint8_t otherTop, const std::function<void()>& relaunch)
{
    const uint64_t expected = fingerprint();
    const long seconds = 2 + 4 * (clock() - startedAt) / CLOCKS_PER_SEC;
    fflush(nullptr);
    const pid_t child = fork();
    if (child < 0) outOfMemory();
    if (!child) {
        const int nowhere = open("/dev/null", O_WRONLY);
        dup2(nowhere, STDOUT_FILENO), dup2(nowhere, STDERR_FILENO), openLog(nowhere);
        struct sigaction ending = {};
        ending.sa_handler = [](int) { _exit(1); };
        ending.sa_flags = SA_ONSTACK;
        for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGPROF})
            sigaction(number, &ending, nullptr);
        const itimerval limit = {{}, {seconds, 0}};
        setitimer(ITIMER_PROF, &limit, nullptr);
        top = otherTop, addresses = 0;
        relaunch();
        _exit(fingerprint() != expected);
    }
    int status = 1;
    waitpid(child, &status, 0);
    return !status;
}

}  // namespace

void makeUp(const Call& call, void* value, int64_t size)
{
    if (!madeUp++) logEvent("made_up\t%u\t%s\n", call.site, call.name);
    auto* bytes = static_cast<uint8_t*>(value);
    // The other bytes vary, so that two values compare either way.
    for (int64_t at = 0; at < size; ++at) bytes[at] = top ? mixed(madeUp) >> (56 - at % 8 * 8) : 0;
    bytes[size - 1] = top;
}

bool isUncomputed(const Region& region, bool isElement)
{
    // A program's tiling data are a block like any other, known only by its name or by how they are read.
    if (region.role == Region::ARGUMENTS || strcasestr(nameOf(region.bytes.place), "tiling")) return false;
    return isElement || region.role != Region::OUTPUT || !region.bytes.isClean;
}

void noteAddress(int64_t offset) { addresses += mixed(offset + core->index); }

void noteSkippedCopy(Region* region, int64_t offset, int64_t bytes, bool isStore)
{
    hasSkipped = true;
    noteAddress(offset);
    (isStore ? core->work.bytesOut : core->work.bytesIn) += bytes;
    if (region && isStore) region->bytes.isClean = false;
}

bool hasSkippedCopies() { return hasSkipped; }

void refuseTimeOnly(const Call& call)
{
    logEvent("needs_data\t%u\t%s\n", call.site, call.name);
    stopCore();
}

void startTimeOnly()
{
    madeUp = addresses = 0;
    startedAt = clock();
}

void checkIndependence(const std::function<void()>& relaunch)
{
    if (!madeUp) return;
    for (uint8_t other : OTHER_TOPS) {
        if (!doesTheSame(other, relaunch)) return logEvent("depends_on_data\t1\n");
    }
}

}  // namespace opsmith::timing
