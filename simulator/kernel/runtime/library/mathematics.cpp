// The high-level calls that work lane by lane.
#include <math.h>

#include "accuracy.h"
#include "routine.h"

namespace opsmith::library {
namespace {

bool isAmong(const Request& request, std::initializer_list<const char*> names)
{
    return std::any_of(names.begin(), names.end(),
                       [&](const char* name) { return work::isCalled(request.name, name); });
}

InPlace inPlaceRule(const Request& request)
{
    if (isAmong(request, {"Log", "Log2", "Log10", "Floor", "Ceil"})) return InPlace::UNDOCUMENTED;
    return isAmong(request, {"Trunc", "Round", "Gelu", "FasterGelu", "FasterGeluV2"}) ? InPlace::ALLOWED
                                                                                      : InPlace::REFUSED;
}

// A float16 source is widened, so two of its copies make one part.
WorkNeed inParts(const work::Size& size, int copies, const work::Source& source, bool areFloat = false)
{
    if (!copies) return {size.least};
    const int parts = source.isFloat() || areFloat || copies % 2 ? copies : copies / 2;
    return {size.least, copies * (areFloat ? source.count() * work::FLOAT : source.bytes()), parts};
}

WorkNeed usualNeed(const Request& request, const work::Source& source)
{
    if (worksInRegisters()) return {};
    const work::Copies copies = work::copiesOf(request.name, chipArch());
    return inParts(work::ofLanewise(request.name, source, chipArch()), work::countOf(copies, source), source,
                   copies.areFloat);
}

WorkNeed workNeed(const Request& request, const Lanewise& instruction, bool isPrecise)
{
    const DType type = instruction.target.type;
    const work::Source source = {1, instruction.extent.count, sizeOf(type), request.reusesSource};
    if (isPrecise && isAmong(request, {"Sin", "Cos"})) return {work::ofRadianReduction(source).least};
    if (instruction.primitive != Primitive::power) return usualNeed(request, source);
    const bool hasScalar = !instruction.sources[0].view || !instruction.sources[1].view;
    const int copies = isPrecise ? 0 : work::copiesOfPower(sizeOf(type), isInteger(type), hasScalar, chipArch());
    // There it works in pieces as small as a block, though the host asks for room for all.
    if (worksInRegisters()) return inParts(work::exactly(copies ? 3 * BLOCK_BYTES : 0), copies, source);
    return inParts(work::ofPower(source, isInteger(type), hasScalar, chipArch()), copies, source);
}

// The vendor's checks refuse one tensor in two roles, even where the call needs no work buffer.
void expectOwnWork(const Routine& routine, const WorkNeed& need, const View& operand)
{
    const View* work = routine.request.work;
    if (need.least || !work || worksInRegisters()) return;
    if (work->address == operand.address && work->bytes == operand.bytes) {
        fault("work_overlaps", routine.call.site, "%s is given one tensor as an operand and as its work buffer; %s",
              routine.call.name, "leave the work buffer out");
    }
}

Array withWideFloats(const Array& x) { return kindOf(x.type) == Kind::FLOAT ? x.asFloat() : x; }

Array fastGeluV2(const Array& x)
{
    const Array size = map(Primitive::abs, {x * 0.7071});
    const Array below = map(Primitive::minimum, {size, x.constant(1.769)}) + -1.769, shifted = x + 1e-12;
    return x * (shifted / map(Primitive::abs, {shifted}) * (below * below * -0.1444 + 0.5) + 0.5);
}

// The sources of a floating-point call are float32 here.
Array evaluate(Composite formula, const std::vector<Array>& sources)
{
    const Array &x = sources[0], &y = sources[sources.size() > 1 ? 1 : 0], &z = sources.back();
    switch (formula) {
        case Composite::FAST_GELU: return map(Primitive::swish, {x, x.constant(1.702)});
        case Composite::FAST_GELU_V2: return fastGeluV2(x);
        case Composite::GELU_GATE: return x * map(Primitive::gelu, {y});
        case Composite::RELU_GATE: return x * map(Primitive::relu, {y});
        case Composite::SWISH_GATE: return x * map(Primitive::swish, {y, z});
        case Composite::AXPY: return x * y + z;
        case Composite::CLAMP: {
            const Array raised = map(Primitive::where, {y, x, map(Primitive::less, {x, y})});
            return map(Primitive::where, {z, raised, map(Primitive::greater, {raised, z})});
        }
        case Composite::WHERE: return map(Primitive::where, {x, y, z});
        case Composite::IS_NAN: return map(Primitive::not_equal, {x, x});
        case Composite::IS_INF: return map(Primitive::equal, {map(Primitive::abs, {x}), x.constant(INFINITY)});
        case Composite::IS_FINITE: return map(Primitive::less, {map(Primitive::abs, {x}), x.constant(INFINITY)});
        case Composite::NOT: return map(Primitive::equal, {x, x.constant(0)});
        case Composite::AND: return map(Primitive::bitwise_and, {isNonzero(x), isNonzero(y)});
        case Composite::OR: return map(Primitive::bitwise_or, {isNonzero(x), isNonzero(y)});
        default: return map(Primitive::bitwise_xor, {isNonzero(x), isNonzero(y)});
    }
}

}  // namespace

void lanewise(const Request& request, const Lanewise& instruction, bool isPrecise)
{
    const DType type = instruction.target.type;
    const int64_t count = instruction.extent.count;
    const Span span = {0, packedSize(type, count)};
    Routine routine(request, type, 1, count);
    if (!routine) return;
    const WorkNeed need = workNeed(request, instruction, isPrecise);
    const View &target = *instruction.target.view, *first = instruction.sources[0].view;

    Elements sources[3];
    for (int i = 0; i < instruction.sourceCount; ++i) {
        const Operand& operand = instruction.sources[i];
        sources[i] = {{(uint8_t*)&operand.scalar, nullptr, nullptr, REGISTER, true}, type, true};
        if (!operand.view) continue;
        sources[i] = {routine.read(*operand.view, span), type};
        routine.expectRoom(*operand.view, type, count);
        expectOwnWork(routine, need, *operand.view);
    }
    routine.expectRoom(target, type, count);
    expectOwnWork(routine, need, target);
    if (isAmong(request, {"Fmod", "Hypot"})) routine.expectSameSize(*first, *instruction.sources[1].view);
    if (isAmong(request, {"Sign", "Power", "Lgamma", "Digamma"})) routine.useSelect();
    checkAccuracy(routine.call, instruction.primitive, isPrecise, sources, instruction.sourceCount, count);

    routine.useWork(need);
    const Bytes to = routine.write(target, span, inPlaceRule(request));
    computeLanes(routine.call, {instruction.primitive, chipMode()}, {to, type}, sources, instruction.sourceCount,
                 count);
    if (!request.reusesSource || type != DType::float32 || worksInRegisters()) return;
    const work::Copies copies = work::copiesOf(request.name, chipArch());
    if (copies.ofReusedFloat < copies.ofFloat && first->address != target.address) routine.overwrite(*first, span);
}

void composite(const Request& request, Composite formula, int64_t count, const Operand& target,
               std::initializer_list<Operand> operands)
{
    const Operand& a = *operands.begin();
    const bool isChoice = formula == Composite::WHERE || formula == Composite::CLAMP;
    const DType type = isChoice ? target.type : a.type;
    Routine routine(request, type, 1, count);
    if (!routine) return;
    std::vector<Array> sources;
    for (const Operand& operand : operands) {
        const Array given = routine.load(operand, count);
        const bool isCondition = formula == Composite::WHERE && sources.size() == 2;
        sources.push_back(isCondition ? given : isChoice ? given.as(type) : withWideFloats(given));
        if (operand.view) routine.expectRoom(*operand.view, given.type, given.count());
    }
    routine.expectRoom(*target.view, target.type, count);
    if ((formula == Composite::RELU_GATE || formula == Composite::SWISH_GATE) && !worksInRegisters()) {
        routine.expectSameSize(*a.view, *operands.begin()[1].view);
        routine.expectSameSize(*a.view, *target.view);
    }
    const Array result = evaluate(formula, sources).as(target.type).stretched(1, count);
    routine.useWork(usualNeed(request, {1, count, sizeOf(target.type), false}));
    routine.store(*target.view, result, formula == Composite::AXPY ? InPlace::ALLOWED : inPlaceRule(request));
}

void sinCos(const Request& request, const Operand& sines, const View& cosines, const View& source, int64_t count)
{
    Routine routine(request, sines.type, 1, count);
    if (!routine) return;
    const Array x = routine.load(&source, sines.type, count);
    routine.useWork(work::ofRadianReduction({1, count, x.size(), false}));
    routine.store(*sines.view, map(Primitive::sin, {x}), InPlace::REFUSED);
    routine.store(cosines, map(Primitive::cos, {x}), InPlace::REFUSED);
}

}  // namespace opsmith::library
