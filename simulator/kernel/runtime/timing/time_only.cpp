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

// What the values are that a run makes up. The run that is timed has zeros.
enum Values { ZEROS, LARGE, NEGATIVE, SMALL, SPECIAL };
// For the three in the middle, in every dtype.
constexpr uint8_t TOP_BYTES[] = {0, 0x7B, 0xFB, 0x01};
// A kernel that reads fewer values than this gets each special one in each place, and any other gets them in turn.
constexpr uint64_t FEW_READS = 64;
constexpr int SPECIALS = 3;
// Past this many, only the last run goes on, and has values of every kind.
constexpr uint64_t MANY_READS = 1 << 20;
uint64_t afterManyReads;  // the fingerprint of the run that is timed
int values = ZEROS;
uint64_t madeUp, addresses;
bool hasSkipped;
clock_t startedAt;

// 1 as an integer, 1 as a float, and -1, which is also NaN.
uint64_t specialBits(int which, int64_t size)
{
    const uint64_t one = size == 2 ? 0x3C00 : size == 4 ? 0x3F800000 : size == 8 ? 0x3FF0000000000000 : 0x38;
    return which == 0 ? 1 : which == 1 ? one : ~0ULL;
}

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
bool doesTheSame(int otherValues, const std::function<void()>& relaunch)
{
    const uint64_t expected = fingerprint();
    const long seconds = 2 + 4 * (clock() - startedAt) / CLOCKS_PER_SEC;
    fflush(nullptr);
    const pid_t child = fork();
    if (child < 0) outOfMemory();
    if (!child) {
        const int nowhere = open("/dev/null", O_WRONLY);
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
        openLog(nowhere);
        struct sigaction ending = {};
        ending.sa_handler = [](int) { _exit(1); };
        ending.sa_flags = SA_ONSTACK;
        for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGPROF})
            sigaction(number, &ending, nullptr);
        const itimerval limit = {{}, {seconds, 0}};
        setitimer(ITIMER_PROF, &limit, nullptr);
        values = otherValues;
        madeUp = addresses = 0;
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
    if (madeUp == MANY_READS && values == ZEROS) afterManyReads = fingerprint();
    if (madeUp == MANY_READS && values != ZEROS && values < SPECIAL) _exit(fingerprint() != afterManyReads);
    uint64_t bits = values ? mixed(mixed(madeUp)) : 0;  // they vary, so that two values compare either way
    const int kind = values && madeUp > MANY_READS ? LARGE + (bits >> 16) % SPECIAL : values;
    if (kind >= SPECIAL) bits = specialBits(((bits >> 32) + kind) % SPECIALS, size);
    auto* bytes = static_cast<uint8_t*>(value);
    for (int64_t at = 0; at < size; ++at) bytes[at] = bits >> at % 8 * 8;
    if (kind < SPECIAL) bytes[size - 1] = TOP_BYTES[kind];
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
    for (int other = LARGE; other < SPECIAL + (madeUp < FEW_READS ? SPECIALS : 1); ++other) {
        if (!doesTheSame(other, relaunch)) return logEvent("depends_on_data\t1\n");
    }
}

}  // namespace opsmith::timing
