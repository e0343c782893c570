#include "access_log.h"

namespace opsmith {

void AccessLog::grow(int64_t end)
{
    pages.resize((end - 1) / PAGE + 1);
    size = pages.size() * PAGE;
}

void AccessLog::insert(std::vector<Entry>& page, Entry added, Tick released, bool isApart)
{
    const uint16_t low = added.low, high = added.high;
    for (size_t i = isApart ? 0 : page.size(); i-- > 0;) {
        const Entry entry = page[i];
        if (entry.high < low || entry.low > high) continue;
        const bool isTwin = kindOf(entry.access) == kindOf(added.access);
        if (isTwin && entry.access.site == added.access.site && entry.access.tick > released) {
            added.low = std::min(added.low, entry.low);
            added.high = std::max(added.high, entry.high);
        } else if (entry.high == low || entry.low == high || !(isTwin || added.access.use == Use::WRITE)) {
            continue;
        } else if (entry.low < low) {
            page[i].high = low;
            if (entry.high > high) page.push_back({high, entry.high, entry.access});
            continue;
        } else if (entry.high > high) {
            page[i].low = high;
            continue;
        }
        page[i] = page.back();
        page.pop_back();
    }
    if (page.size() == 1) page.reserve(PAGE / REPEAT_BYTES);  // a page of two entries usually gets more
    page.push_back(added);
}

}  // namespace opsmith
