// How many basic vector calls a high-level call is taken to be made of, for its time. These are counts of the steps in
// each one's formula, and not the vendor's figures.
#pragma once

namespace opsmith::library {

int stepsOf(const char* call);

}  // namespace opsmith::library
