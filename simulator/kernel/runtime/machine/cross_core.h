// The flags by which cores wait for each other.
#pragma once

namespace opsmith {

// Once every core has ended.
void reportCrossCoreFlags();

}  // namespace opsmith
