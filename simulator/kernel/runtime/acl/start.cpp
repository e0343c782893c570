// What happens before a program's own `main`, and after it.
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "device.h"
#include "machine/scalar.h"
#include "opsmith/crash_handler.h"
#include "twin.h"

// program/objects.py links in the text for readSetup.
extern "C" const char opsmithSetup[];

namespace opsmith::acl {
namespace {

pid_t owner;
std::vector<const char*>& reporter = *new std::vector<const char*>;

// A program that `opsmith exec` did not start has Python read its log. True if there were faults.
bool report()
{
    if (getpid() != owner) return false;
    const pid_t child = vfork();
    if (!child) {
        dup2(crashLog, STDIN_FILENO);
        execv(reporter[0], const_cast<char* const*>(reporter.data()));
        _exit(1);
    }
    int status = 1;
    waitpid(child, &status, 0);
    return status;
}

void reportAtExit(int code, void*)
{
    fflush(nullptr);
    if (report() && !code) _exit(1);
}

void start()
{
    openLocalMemory();
    const char* given = getenv("OPSMITH_LOG");
    const int log = given ? atoi(given) : memfd_create("opsmith-log", 0);
    // A program that this one starts keeps a log of its own.
    fcntl(log, F_SETFD, FD_CLOEXEC);
    unsetenv("OPSMITH_LOG");
    openLog(log);
    FILE* file = fmemopen(const_cast<char*>(opsmithSetup), strlen(opsmithSetup), "r");
    readSetup(file);
    fclose(file);
    expectRegions(setupNumber("blocks") / 2);
    expectDoubtfulReads();
    checkPointer = checkHostPointer;
    for (const Fields& found : setupLines("finding"))
        logEvent("finding\t%s\t%s\t%s\t%s\n", found[0].c_str(), found[1].c_str(), found[2].c_str(), found[3].c_str());
    if (given) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        return;
    }
    owner = getpid();
    for (const std::string& word : setupLines("reporter")[0]) reporter.push_back(strdup(word.c_str()));
    reporter.insert(reporter.end(), {realpath("/proc/self/exe", nullptr), nullptr});
    afterCrashReport = [] { report(); };
    on_exit(reportAtExit, nullptr);
}

// Objects start in the order of their linking: the machine's, this one, and then the program's.
const bool hasStarted = (start(), true);

}  // namespace
}  // namespace opsmith::acl
