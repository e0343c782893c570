#include "matmul_time.h"

#include "machine/elementwise.h"
#include "timing/calls.h"

namespace opsmith::cube {
namespace {

constexpr int64_t DEPTH_OF_A_SCALE = 32;

// How many base blocks of an operand L1 holds, and how many of them one copy loads.
struct Buffering {
    int64_t blocks, step;

    Buffering(const MatmulObject& object, Side side)
    {
        const TCubeTiling& tiling = object.tiling;
        blocks = std::max(side == Side::LEFT ? tiling.depthA1 : tiling.depthB1, 1);
        step = object.loadsSteps ? std::max(side == Side::LEFT ? tiling.stepKa : tiling.stepKb, 1) : 1;
    }
    // How many loads may be under way, or in use, at once.
    int64_t loads() const { return std::clamp<int64_t>(blocks / step, 1, MatmulPipeline::MAX_LOADS); }
};

template <size_t count>
void push(Moment (&latest)[count], Moment moment)
{
    std::copy_backward(latest, latest + count - 1, latest + count);
    latest[0] = moment;
}

void load(const Call& call, const MatmulObject& object, Side side, Range lines, Range depth, BatchPlace place)
{
    const bool isLeft = side == Side::LEFT;
    const int queue = core->role.isCube ? int(MTE2) : timing::CUBE_LOADS;
    const MatmulOperand &operand = isLeft ? object.a : object.b, &scales = isLeft ? object.scaleA : object.scaleB;
    const Call copy = {call.name, MTE2, call.site};
    timing::globalCopy(copy, operand.storage.global, spanOfFactor(object, side, lines, depth, place), queue);
    if (!scales.isSet || !scales.storage.isGlobal) return;
    // Scales are loaded for a long stretch of the depth at once, so they count as one run.
    const int64_t first = (lines.first * object.k + depth.first * lines.count) / DEPTH_OF_A_SCALE;
    timing::globalCopy(copy, scales.storage.global, {first, lines.count * divideUp(depth.count, DEPTH_OF_A_SCALE)},
                       queue);
}

void multiplyStep(const Call& call, const MatmulObject& object, int64_t m, int64_t n, int64_t k)
{
    const int64_t product = timing::productCycles(object.a.type, m, n, k, registers().roundsToHf32);
    const int64_t loads = timing::localCopyCycles(Space::L1, Space::L0A, packedSize(object.a.type, m * k)) +
                          timing::localCopyCycles(Space::L1, Space::L0B, packedSize(object.b.type, k * n));
    const bool overlaps = object.tiling.dbL0A != 1 && object.tiling.dbL0B != 1;
    timing::spend({call.name, MTE1, call.site}, loads);
    timing::spend({call.name, CUBE, call.site}, overlaps ? std::max(product, loads) : product + loads);
}

}  // namespace

void askCube(const MatmulObject& object)
{
    if (!timing::costs.areKnown) return;
    core->timeline.shareCube();
    const Moment asked = timing::signal(object.a.storage.isGlobal && object.b.storage.isGlobal ? SCALAR : EVERY_PIPE);
    for (int queue : {timing::CUBE_LOADS, int(CUBE), int(FIXPIPE)}) core->timeline.await(queue, asked);
}

void MatmulPipeline::startProduct()
{
    for (Operand& operand : operands) operand.held.clear();
}

bool MatmulPipeline::isHeld(const MatmulObject& object, Side side, const BlockRanges& block, BatchPlace place)
{
    const bool isLeft = side == Side::LEFT;
    const MatmulOperand& operand = isLeft ? object.a : object.b;
    if (!operand.storage.isGlobal || operand.isScalar || (isLeft ? object.copyA : object.copyB)) return true;
    auto& held = operands[isLeft].held;
    const std::pair strip = {place.offset, isLeft ? block.rows.first : block.columns.first};
    if (std::count(held.begin(), held.end(), strip)) return true;
    if (block.depth.first + block.depth.count == object.k) held.push_back(strip);
    if (int64_t(held.size()) > stripsInL1(object, side)) held.erase(held.begin());
    return false;
}

Moment MatmulPipeline::multiply(const Call& call, const MatmulObject& object, const BlockRanges& block,
                                const BatchPlaces& places)
{
    if (!timing::costs.areKnown) return 0;
    timing::Timeline& timeline = core->timeline;
    const int loads = core->role.isCube ? int(MTE2) : timing::CUBE_LOADS;
    const bool needsLoads[] = {!isHeld(object, Side::LEFT, block, places.a),
                               !isHeld(object, Side::RIGHT, block, places.b)};
    const int64_t baseK = object.tiling.baseK, end = block.depth.first + block.depth.count;
    timeline.await(CUBE, emptied[object.tiling.dbL0C > 1]);
    if (object.copyA || object.copyB) timeline.await(CUBE, timeline.mark(MTE2));
    for (int64_t depth = block.depth.first, index = 0; depth < end; depth += baseK, ++index) {
        bool hasLoaded = false;
        for (Side side : {Side::LEFT, Side::RIGHT}) {
            const Buffering buffering(object, side);
            if (!needsLoads[int(side)] || index % buffering.step) continue;
            const bool isLeft = side == Side::LEFT;
            push(operands[isLeft].used, timeline.mark(CUBE));
            timeline.await(loads, operands[isLeft].used[buffering.loads() - 1], buffering.loads() == 1);
            load(call, object, side, isLeft ? block.rows : block.columns,
                 {depth, std::min(baseK * buffering.step, end - depth)}, isLeft ? places.a : places.b);
            hasLoaded = true;
        }
        if (hasLoaded) timeline.await(CUBE, timeline.mark(loads));
        // Nothing waits for MTE1, whose time is part of the product's, so only a trace needs to place it.
        if (timeline.isTraced(MTE1)) timeline.await(MTE1, timeline.mark(CUBE));
        multiplyStep(call, object, block.rows.count, block.columns.count, std::min(baseK, end - depth));
    }
    return timeline.mark(CUBE);
}

void MatmulPipeline::store(const Call& call, const MatmulObject& object, Moment computed, const Storage& to,
                           const Span& span)
{
    timing::Timeline& timeline = core->timeline;
    const Call copy = {call.name, FIXPIPE, call.site};
    timeline.await(FIXPIPE, computed);
    // With unit flags, the next product starts as soon as the first fractals are out.
    const Moment started = timeline.mark(FIXPIPE);
    if (to.isGlobal) {
        timing::globalCopy(copy, to.global, span);
    } else {
        timing::spend(copy, timing::localCopyCycles(Space::L0C, Space::L1, span.bytes * span.rows));
    }
    push(emptied, object.hasUnitFlags ? started : timeline.mark(FIXPIPE));
    if (!goesThroughWorkspace(to) || !timing::costs.areKnown) return;
    timeline.await(MTE2, timing::signal(FIXPIPE));
    timing::spend({call.name, MTE2, call.site},
                  timing::costs.latency + span.bytes * span.rows / timing::costs.loadRate);
    timeline.await(SCALAR, timeline.mark(MTE2));
}

}  // namespace opsmith::cube
