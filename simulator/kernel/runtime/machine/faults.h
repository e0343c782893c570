// The log of events that Python reads once the process has ended. Faults are the main ones.
#pragma once
#include <string>

#include "opsmith/abi/core.h"

namespace opsmith {

// A source line in one word: a file's number and a line, or with the top bit set an address in the program.
using SiteId = uint32_t;
constexpr SiteId NO_SITE = 0, IN_PROGRAM = 1U << 31;

SiteId lookUpSite(Site site);
inline SiteId siteId(Site site)
{
    extern const char* latestFile;
    extern SiteId latestFileId;
    return site.file == latestFile ? latestFileId | site.line : lookUpSite(site);
}
SiteId siteOfReturn(const void* returnAddress);

// A buffer, a tensor or a register, as messages name it.
using Place = uint32_t;
constexpr Place REGISTER = 0;
Place placeCalled(const std::string& name);
const char* nameOf(Place place);

// One call of the kernel's API.
struct Call {
    const char* name;
    Pipe pipe;
    SiteId site;
};

// The core that faults are reported for, or NO_CORE in host code.
constexpr int64_t NO_CORE = -1;
extern int64_t reportingCore;

void openLog(int file);
[[gnu::format(printf, 1, 2)]] void logEvent(const char* format, ...);
[[gnu::format(printf, 1, 2)]] std::string text(const char* format, ...);

// True once for each topic, site and detail, so that a mistake in a loop is logged once.
bool firstTime(const char* topic, SiteId site, uint32_t detail = 0);

// `rule` is one of rules.py, which says whether it is a fault or a warning.
// Python spells out {at:site}, {buffer:site} and {n:number} in the message.
[[gnu::format(printf, 3, 4), gnu::cold]] void fault(const char* rule, SiteId site, const char* format, ...);

// For a fault that Python judges further, by what it knows of the operator's ports. run/findings.py lists the causes.
struct Subject {
    Place tensor = REGISTER;
    const char* cause = "";
};
// As `fault`, however often the rule has been broken at this site.
void logFault(const char* rule, SiteId site, int64_t core, std::string message, Subject subject = {});

}  // namespace opsmith
