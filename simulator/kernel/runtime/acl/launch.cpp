// One launch of a program's kernel.
#include "opsmith/acl/launch.h"

#include <sys/time.h>

#include <optional>
#include <utility>

#include "device.h"
#include "machine/cube_code.h"
#include "machine/scalar.h"
#include "machine/scheduler.h"
#include "twin.h"

namespace opsmith {
namespace acl {
namespace {

// What stood between <<< and >>>.
struct Configuration {
    std::vector<LaunchArgument> arguments;
    Site site;
};

struct Grid {
    simt::Dim3 blocks;
    std::optional<simt::Dim3> threads;
    int64_t dynamicBytes;
    aclrtStream stream;

    int64_t blockCount() const { return int64_t(blocks.x) * blocks.y * blocks.z; }
};

thread_local std::optional<Configuration> configuration;
const uint8_t* workspace;

// SIMD has blocks, bytes and a stream. SIMT has threads after the blocks.
Grid gridOf(std::vector<LaunchArgument> given, const Kernel& kernel)
{
    const auto extent = [](const LaunchArgument& it) { return simt::Dim3(it.x, it.y, it.z); };
    const bool isSimt = given.size() > 3 || (kernel.cores.mayBeSimt && given.size() > 1 && given[1].x);
    given.resize(4, 0);
    return {extent(given[0]), isSimt ? std::optional(extent(given[1])) : std::nullopt, int64_t(given[1 + isSimt].x),
            aclrtStream(given[2 + isSimt].x)};
}

void adopt(const std::vector<Parameter>& parameters)
{
    workspace = nullptr;
    // In reverse, so that a block which is passed twice has its first name.
    for (auto parameter = parameters.rbegin(); parameter != parameters.rend(); ++parameter) {
        if (parameter->isWorkspace) workspace = parameter->pointer;
        if (Block* block = blockOf(parameter->pointer)) {
            nameBlock(*block, parameter->name);
            block->elementBytes = parameter->elementBytes;
        }
    }
}

// Runs `launchBlocks`, and notes which blocks of memory it stores into.
void trackStores(Ticket ticket, SiteId site, const std::function<void()>& launchBlocks)
{
    std::vector<SiteId> earlier;
    for (auto& [address, block] : blocks()) earlier.push_back(std::exchange(block.region->storeSite, NO_SITE));
    launchBlocks();
    auto before = earlier.begin();
    for (auto& [address, block] : blocks()) {
        Region& region = *block.region;
        if (region.storeSite) {
            block.stored = ticket;
            block.storedAt = site;
            block.storedFrom = 0;
            block.storedTo = region.size;
        } else {
            region.storeSite = *before;
        }
        ++before;
        if (!block.isShared) continue;
        // The host reads and writes it with no call that could look at the bytes.
        if (address != workspace) reportJunkRead(block, address, region.size);
        markDefined(region.bytes, region.size);
    }
}

void setAlarm(int64_t milliseconds)
{
    const itimerval timer = {{}, {milliseconds / 1000, milliseconds % 1000 * 1000}};
    setitimer(ITIMER_REAL, &timer, nullptr);
}

void run(const Kernel& kernel, const Grid& grid, Site site)
{
    const int64_t limit =
        setupNumber("launch_milliseconds") + setupNumber("milliseconds_per_mib") * (allocatedBytes() >> 20);
    logEvent("launch\t%s\t%u\t%ld\t%ld\n", kernel.name, siteId(kernel.site), grid.blockCount(), limit);
    setAlarm(limit);
    checkPointer = checkScalarPointer;
    const KernelCode onCube = grid.threads ? nullptr : cubeCodeOf(kernel.bodyName);
    launch(grid.blockCount(), coresFor({kernel.cores.cubes, kernel.cores.vectors}, onCube), [&] {
        if (core->role.isCube) return onCube(kernel.body.closure);
        if (!grid.threads) return kernel.body.run(kernel.body.closure);
        kernel.runThreads(grid.blocks, *grid.threads, grid.dynamicBytes, kernel.body, site);
    });
    setAlarm(0);
    checkPointer = checkHostPointer;
    compareWithTwins(blockOf(workspace));
    logEvent("ended\t1\n");
}

}  // namespace

uint64_t tilingKey = 0;

void configure(std::initializer_list<LaunchArgument> arguments, Site site) { configuration = {arguments, site}; }

void launchKernel(const Kernel& kernel, std::initializer_list<Parameter> parameters)
{
    const std::optional<Configuration> given = std::exchange(configuration, std::nullopt);
    const HostCall call(kernel.name, siteId(given ? given->site : kernel.site));
    if (!given || core) {
        call.refuse("invalid_argument", core ? "is a kernel, which only the host can start"
                                             : "is a kernel, and is called without <<<blocks, 0, stream>>>");
        return;
    }
    const Grid grid = gridOf(given->arguments, kernel);
    const int64_t most = grid.threads ? INT32_MAX : setupNumber("most_blocks");
    if (grid.threads && !kernel.runThreads) {
        call.refuse("missing_call", "is launched with threads, but this chip lacks SIMT");
    } else if (grid.blockCount() < 1 || grid.blockCount() > most) {
        call.refuse("invalid_argument",
                    text("is launched on {n:%ld} blocks; give it 1 to {n:%ld}", grid.blockCount(), most));
    } else {
        // A graph runs it after the kernel's function has returned.
        const auto* start = static_cast<const uint8_t*>(kernel.body.closure);
        const std::vector<uint8_t> closure(start, start + kernel.closureBytes);
        submit(call, grid.stream, [=, site = given->site, parameters = std::vector(parameters)](Ticket ticket) {
            Kernel kept = kernel;
            kept.body.closure = closure.data();
            adopt(parameters);
            trackStores(ticket, siteId(site), [&] { run(kept, grid, site); });
        });
    }
}

}  // namespace acl

uint8_t* systemWorkspace() { return const_cast<uint8_t*>(acl::workspace); }

// In the vendor's CPU mode, to which GmAlloc belongs, the system keeps no part of it.
uint8_t* userWorkspace()
{
    const acl::Block* block = acl::blockOf(acl::workspace);
    return systemWorkspace() + (block && !block->isShared ? setupNumber("system_workspace") : 0);
}

}  // namespace opsmith
