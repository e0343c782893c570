#include "twin.h"

#include <fcntl.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <optional>

#include "machine/doubts.h"
#include "opsmith/crash_handler.h"

namespace opsmith::acl {
namespace {

// For each block, a hash of the bits that are not junk.
using Digests = std::vector<uint64_t>;

struct Twin {
    const char* topic;  // of the events that name the reads
    uint8_t value;  // its poison, or the number in its unset variables
    std::optional<Digests> result;  // empty if it crashed
};

// Each is empty until a launch makes such a read.
std::vector<Twin> junkTwins, unsetTwins;
const Twin* self = nullptr;  // in a twin's own process
int resultPipe;
int32_t repoisonedCore;

Digests digests()
{
    Digests all;
    for (const auto& [address, block] : blocks()) {
        const Bytes& bytes = block.region->bytes;
        uint64_t& hash = all.emplace_back();
        // A region is mapped past its end, so the last word is there to read.
        for (int64_t word = 0; word < divideUp(block.region->size, 8); ++word) {
            const uint64_t defined = bytes.as<uint64_t>()[word] & ~reinterpret_cast<uint64_t*>(bytes.junk)[word];
            hash = (hash ^ hash >> 29 ^ defined) * 0x9E3779B97F4A7C15;
        }
    }
    return all;
}

// The parts of local memory that are in use, by their offsets in its file.
std::map<off_t, std::string> savedLocalMemory()
{
    std::map<off_t, std::string> parts;
    const int file = localMemoryFile();
    for (off_t start, end = 0; (start = lseek(file, end, SEEK_DATA)) >= 0;) {
        end = lseek(file, start, SEEK_HOLE);
        std::string& part = parts[start].assign(end - start, 0);
        if (pread(file, part.data(), part.size(), start) < 0) outOfMemory();
    }
    return parts;
}

void becomeTwin(const Twin& twin, int pipe)
{
    self = &twin;
    resultPipe = pipe;
    repoisonedCore = NO_CORE;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const int nowhere = open("/dev/null", O_WRONLY);
    for (int file : {STDOUT_FILENO, STDERR_FILENO, crashLog}) dup2(nowhere, file);
}

Digests resultOf(pid_t child, int pipe)
{
    Digests result;
    FILE* file = fdopen(pipe, "r");
    for (uint64_t hash; fread(&hash, sizeof hash, 1, file);) result.push_back(hash);
    fclose(file);
    waitpid(child, nullptr, 0);
    return result;
}

// True in the twin's process. The program's own waits here, with its timer stopped, until the twin has ended.
bool isIn(Twin& twin)
{
    if (self || twin.result) return self == &twin;
    const std::map<off_t, std::string> local = savedLocalMemory();
    itimerval stopped = {}, remaining;
    setitimer(ITIMER_REAL, &stopped, &remaining);
    int ends[2];
    const pid_t child = pipe(ends) ? -1 : fork();
    if (child < 0) outOfMemory();
    close(ends[child ? 1 : 0]);
    if (child) {
        twin.result = resultOf(child, ends[0]);
        for (const auto& [start, part] : local) {
            if (pwrite(localMemoryFile(), part.data(), part.size(), start) < 0) outOfMemory();
        }
        logEvent("doubt\t%s\n", twin.topic);
    } else {
        becomeTwin(twin, ends[1]);
    }
    setitimer(ITIMER_REAL, &remaining, nullptr);
    return !child;
}

void repoison(const Bytes& bytes, int64_t size)
{
    for (int64_t at = 0; at < size; ++at) bytes.data[at] ^= (bytes.data[at] ^ setup.poison) & bytes.junk[at];
}

void doubtJunk()
{
    if (!core) return;
    if (junkTwins.empty()) {
        for (const Fields& fields : setupLines("other_poison")) junkTwins.push_back({"junk", uint8_t(stoi(fields[0]))});
    }
    if (std::none_of(junkTwins.begin(), junkTwins.end(), isIn) || repoisonedCore == core->index) return;
    if (repoisonedCore == NO_CORE) {
        setup.poison = self->value;
        for (const auto& [address, block] : blocks()) {
            if (!block.region->bytes.isClean) repoison(block.region->bytes, block.region->size);
        }
    }
    repoisonedCore = core->index;
    repoison(core->memory(Space::UB).bytes, core->memory(Space::UB).poisoned);
}

// A shorter value that looks unset is too often real data.
void doubtVariable(void* address, int size)
{
    if (size < 4) return;
    if (unsetTwins.empty()) unsetTwins = {{"unset", 0}, {"unset", 1}};
    if (std::any_of(unsetTwins.begin(), unsetTwins.end(), isIn))
        *static_cast<uint8_t*>(memset(address, 0, size)) = self->value;
}

void compare(const Twin& twin, const Digests& own, const Block* workspace)
{
    if (twin.result->size() != own.size()) return logEvent("changed\t%s\thow the kernel ends\n", twin.topic);
    size_t index = 0;
    for (const auto& [address, block] : blocks()) {
        if (&block != workspace && own[index] != (*twin.result)[index])
            return logEvent("changed\t%s\t%s\n", twin.topic, nameOf(block.region->bytes.place));
        ++index;
    }
}

}  // namespace

void expectDoubtfulReads()
{
    onJunkRead = doubtJunk;
    onUnsetRead = doubtVariable;
}

void compareWithTwins(const Block* workspace)
{
    if (!self && junkTwins.empty() && unsetTwins.empty()) return;
    const Digests own = digests();
    if (self) _exit(write(resultPipe, own.data(), own.size() * sizeof own[0]) < 0);
    for (const Twin& twin : junkTwins) {
        // A chip goes on after a division by zero.
        if (twin.value || !twin.result->empty()) compare(twin, own, workspace);
    }
    for (const Twin& twin : unsetTwins) compare(twin, own, workspace);
    junkTwins.clear();
    unsetTwins.clear();
}

}  // namespace opsmith::acl
