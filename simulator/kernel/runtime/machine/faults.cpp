#include "faults.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "opsmith/crash_handler.h"

extern "C" const char __executable_start;

namespace opsmith {

constexpr int LINE_BITS = 20;

int64_t reportingCore = NO_CORE;
const char* latestFile;
SiteId latestFileId;

static int logFile;
static std::map<std::string, Place> places = {{"a register", REGISTER}};
static std::vector<const char*> placeNames = {"a register"};

void openLog(int file)
{
    logFile = file;
    installCrashHandler(file);
    beforeCrashReport = [] {
        if (reportingCore != NO_CORE) logCrash("\nrunning\t%ld\n", reportingCore);
    };
}

void logEvent(const char* format, ...)
{
    va_list values;
    va_start(values, format);
    vdprintf(logFile, format, values);
    va_end(values);
}

static std::string formatted(const char* format, va_list values)
{
    char message[4096];
    vsnprintf(message, sizeof message, format, values);
    return message;
}

std::string text(const char* format, ...)
{
    va_list values;
    va_start(values, format);
    std::string message = formatted(format, values);
    va_end(values);
    return message;
}

SiteId siteOfReturn(const void* returnAddress)
{
    return IN_PROGRAM | SiteId(static_cast<const char*>(returnAddress) - 1 - &__executable_start);
}

SiteId lookUpSite(Site site)
{
    if (!site.line) return siteOfReturn(site.file);
    static std::vector<const char*> files;
    size_t index = 0;
    while (index < files.size() && files[index] != site.file) ++index;
    if (index == files.size()) {
        files.push_back(site.file);
        logEvent("file\t%zu\t%s\n", index + 1, site.file);
    }
    latestFile = site.file;
    latestFileId = SiteId(index + 1) << LINE_BITS;
    return latestFileId | site.line;
}

Place placeCalled(const std::string& name)
{
    auto [entry, isNew] = places.try_emplace(name, placeNames.size());
    if (isNew) placeNames.push_back(entry->first.c_str());
    return entry->second;
}

const char* nameOf(Place place) { return placeNames[place]; }

bool firstTime(const char* topic, SiteId site, uint32_t detail)
{
    static std::set<std::tuple<SiteId, uint32_t, std::string_view>> seen;
    return seen.insert({site, detail, topic}).second;
}

void logFault(const char* rule, SiteId site, int64_t core, std::string message, Subject subject)
{
    for (char& letter : message) letter = letter == '\n' || letter == '\t' ? ' ' : letter;
    logEvent("fault\t%s\t%u\t%ld\t%s\t%s\t%s\n", rule, site, core, message.c_str(), nameOf(subject.tensor),
             subject.cause);
}

void fault(const char* rule, SiteId site, const char* format, ...)
{
    if (!firstTime(rule, site)) return;
    va_list values;
    va_start(values, format);
    logFault(rule, site, reportingCore, formatted(format, values));
    va_end(values);
}

}  // namespace opsmith
