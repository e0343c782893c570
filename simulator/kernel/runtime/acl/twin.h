// Whether a launch depends on junk that it read as a scalar, or on a variable that was never set.
//
// A program cannot be run twice, since it may write files. So at the first such read the process forks twins, which
// finish the launch with other values there. The read mattered if one leaves other bytes in device memory.
#pragma once
#include "device.h"

namespace opsmith::acl {

void expectDoubtfulReads();
// At the end of a launch, where a twin ends too. What the workspace holds is no result.
void compareWithTwins(const Block* workspace);

}  // namespace opsmith::acl
