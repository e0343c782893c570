// How a product is cut among cores and into base blocks. The result meets the constraints that the reference lists for
// TCubeTiling, but is not the vendor's choice of tiles.
#pragma once
#include <algorithm>
#include <initializer_list>
#include <tuple>

#include "opsmith/tiling_structs.h"

namespace opsmith {
namespace split {

inline int64_t piecesOf(int64_t size, int64_t piece) { return (size + piece - 1) / piece; }
inline int64_t roundedUp(int64_t size, int64_t unit) { return piecesOf(size, unit) * unit; }

// One of M, N and K. A size that is not positive is open.
struct Axis {
    int64_t size = -1;  // of all that is shared out
    int64_t share = -1, minShare = -1, maxShare = -1, shareUnit = 1;
    int64_t base = -1, minBase = -1, maxBase = -1;
    int64_t unit = 16;  // of a fractal

    // With a fixed base block, a share is whole ones.
    int64_t shareAmong(int64_t cores) const
    {
        if (share > 0) return share;
        int64_t step = base > 0 ? base : unit;
        for (const int64_t first = step; step % shareUnit;) step += first;
        const int64_t even = std::max(roundedUp(piecesOf(size, cores), step), minShare);
        return std::min({even, size, maxShare > 0 ? maxShare : size});
    }

    // The largest up to `limit` that leaves no tail, unless that is far smaller.
    int64_t baseUpTo(int64_t limit) const
    {
        if (base > 0) return base;
        limit = std::min({limit, roundedUp(share, unit), maxBase > 0 ? maxBase : limit});
        limit = std::max({limit / unit * unit, unit, roundedUp(std::max<int64_t>(minBase, 0), unit)});
        for (int64_t size = limit; size >= std::max(minBase, limit / 4) && size > 0; size -= unit) {
            if (share % size == 0) return size;
        }
        return limit;
    }
};

struct Problem {
    Axis m, n, k;
    int64_t leftBits = 32, rightBits = 32, resultBits = 32;
    int64_t cores = 1;
    bool splitsDepth = false, hasBias = false, hasScales = false;
    bool leftIsInL1 = false, rightIsInL1 = false, resultIsInUb = false;
    int64_t l1 = 0, l0a = 0, l0b = 0, l0c = 0, ub = 0, biasTable = 0;  // in bytes
};

// So few multiplications take a cube less time than starting another core does.
constexpr int64_t SMALL_PRODUCT = 1 << 19;

// The smallest shares win. Many kernels take no care of tails, so a split without any may be up to twice as large.
inline bool chooseShares(Problem& problem)
{
    Axis &m = problem.m, &n = problem.n, &k = problem.k;
    std::tuple<double, bool, int64_t, int64_t, int64_t, int64_t> best{};
    bool isFound = false;
    auto consider = [&](int64_t rows, int64_t columns, int64_t depth) {
        const bool hasTails = m.size % rows || n.size % columns || k.size % depth;
        const bool isOneStrip = rows <= m.base || columns <= n.base;
        const auto score = std::make_tuple(double(rows) * columns * depth * (hasTails ? 2 : 1), !isOneStrip, -depth,
                                           rows + columns, rows, columns);
        if (!isFound || score < best) best = score;
        isFound = true;
    };
    const bool isSmall = double(m.size) * n.size * k.size <= SMALL_PRODUCT && !problem.splitsDepth;
    const int64_t cores = isSmall ? std::min<int64_t>(problem.cores, 1) : problem.cores;
    for (int64_t down = 1; down <= cores; ++down) {
        for (int64_t across = 1; down * across <= cores; ++across) {
            for (int64_t deep = 1; deep <= (problem.splitsDepth ? cores / (down * across) : 1); ++deep)
                consider(m.shareAmong(down), n.shareAmong(across), k.shareAmong(deep));
        }
    }
    k.share = -std::get<2>(best);
    m.share = std::get<4>(best);
    n.share = std::get<5>(best);
    return isFound;
}

// It starts from the 128 by 256 that the reference recommends, and halves the longer side until all fits.
inline bool chooseBlocks(const Problem& problem, ::TCubeTiling& tiling)
{
    for (int64_t maxM = 128, maxN = 256; maxM >= 16; (maxN > maxM ? maxN : maxM) /= 2) {
        const int64_t m = problem.m.baseUpTo(maxM), n = problem.n.baseUpTo(maxN), sums = m * n * 4;
        const bool isFixed = problem.m.base > 0 && problem.n.base > 0;
        // A kernel keeps a few such blocks in the unified buffer.
        if (problem.resultIsInUb && !isFixed && maxM > 16 && 3 * m * n * problem.resultBits / 8 > problem.ub) continue;
        if (sums > problem.l0c || (problem.hasBias && n * 4 > problem.biasTable)) continue;
        const int64_t leftLine = m * problem.leftBits, rightLine = n * problem.rightBits;
        const int64_t k =
            problem.k.baseUpTo(std::min({problem.l0a * 4 / leftLine, problem.l0b * 4 / rightLine, int64_t(1024)}));
        const int64_t left = leftLine * k / 8, right = rightLine * k / 8;
        const int64_t cached = (problem.leftIsInL1 ? 0 : left) + (problem.rightIsInL1 ? 0 : right);
        const int64_t step = std::max<int64_t>(cached + (problem.hasScales ? (m + n) * k / 32 : 0), 1);
        const int64_t fitting = (problem.l1 - (problem.hasBias ? n * 4 : 0)) / step;
        if (left > problem.l0a || right > problem.l0b || fitting < 1) continue;

        const int64_t steps = piecesOf(problem.k.share, k), copies = fitting >= 2 && steps > 1 ? 2 : 1;
        tiling.baseM = m;
        tiling.baseN = n;
        tiling.baseK = k;
        tiling.stepM = tiling.stepN = 1;
        tiling.stepKa = tiling.stepKb = std::min(fitting / copies, piecesOf(steps, copies));
        tiling.depthA1 = tiling.depthB1 = tiling.stepKa * copies;
        tiling.dbL0A = 2 * left <= problem.l0a ? 2 : 1;
        tiling.dbL0B = 2 * right <= problem.l0b ? 2 : 1;
        tiling.dbL0C = 2 * sums <= problem.l0c ? 2 : 1;
        tiling.shareL1Size = step * tiling.depthA1 + (problem.hasBias ? n * 4 : 0);
        tiling.shareL0CSize = sums * tiling.dbL0C;
        return true;
    }
    return false;
}

}  // namespace split
}  // namespace opsmith
