// Functions for generated tiling, in the form that host_helpers.h describes.

int64_t DivideUp(int64_t a, int64_t b)
{
    return (a + b - 1) / b;
}

int64_t RoundUp(int64_t a, int64_t step)
{
    return DivideUp(a, step) * step;
}

ge::DataType DataTypeOf(const gert::CompileTimeTensorDesc* port)
{
    return port == nullptr ? ge::DT_UNDEFINED : port->GetDataType();
}

bool IsAbsentOrEqual(ge::DataType given, ge::DataType declared)
{
    return given == ge::DT_UNDEFINED || given == declared;
}

// To nearest, ties to even, in one rounding. A float holds the result exactly.
float RoundToFormat(double value, int mantissaBits, int lowestExponent, double largest)
{
    const int exponent = std::isfinite(value) && value != 0 ? std::ilogb(value) : 0;
    const double step = std::ldexp(1.0, std::max(exponent, lowestExponent) - mantissaBits);
    const double rounded = std::nearbyint(value / step) * step;
    return static_cast<float>(std::fabs(rounded) > largest ? rounded * INFINITY : rounded);
}

// An absent port counts as a single value.
Dims StoredDims(const gert::StorageShape* port)
{
    return port == nullptr ? Dims() : ToDims(&port->GetStorageShape());
}

int64_t CommonSize(const std::vector<Dims>& shapes)
{
    for (const Dims& shape : shapes) {
        Check(Product(shape) == Product(shapes[0]), "the tensors differ in size");
    }
    return Product(shapes[0]);
}

// The stored axes of a blocked format are not those that broadcast.
void CheckLayouts(const std::vector<const gert::StorageShape*>& ports)
{
    for (const gert::StorageShape* port : ports) {
        const bool isBlocked = port != nullptr && port->GetStorageShape() != port->GetOriginShape();
        for (const gert::StorageShape* other : ports) {
            Check(!isBlocked || Product(StoredDims(other)) == 1 || *other == *port,
                "tensors in a blocked format must have one shape");
        }
    }
}

struct Operand {
    Dims shape;
    int64_t* strides; // in the tiling data; null for a tensor that has an element for each step of the walk
};

Operand Broadcasting(const Dims& shape, int64_t* strides)
{
    return {shape, strides};
}

Operand Spanning(const Dims& shape)
{
    return {shape, nullptr};
}

Dims WalkedShape(const std::vector<Operand>& operands)
{
    Dims shape;
    for (const Operand& operand : operands) {
        shape = Broadcast(shape, operand.shape);
    }
    for (const Operand& operand : operands) {
        const bool spans = Product(operand.shape) == Product(shape);
        Check(spans || (operand.strides != nullptr && Product(shape) != 0) || Product(shape) == 0,
            "a tensor is smaller than the shape that the others broadcast to");
    }
    return shape;
}

// One axis of a walk.
struct Step {
    int64_t size;
    Dims strides; // of each operand
};

// Axes [first, last) without those of size 1, and with neighbours merged where every operand allows it.
std::vector<Step> MergedAxes(const std::vector<Operand>& operands, const Dims& shape, int64_t first, int64_t last)
{
    std::vector<Step> steps;
    for (int64_t axis = last - 1; axis >= first; --axis) {
        Step step = {shape[axis], {}};
        bool continues = !steps.empty();
        for (size_t i = 0; i < operands.size(); ++i) {
            const Dims own = Join(Dims(shape.size() - operands[i].shape.size(), 1), operands[i].shape);
            step.strides.push_back(own[axis] == 1 ? 0 : Product(Part(own, axis + 1)));
            continues = continues && step.strides[i] == steps[0].strides[i] * steps[0].size;
        }
        if (continues) {
            steps[0].size *= step.size;
        } else if (step.size != 1) {
            steps.insert(steps.begin(), step);
        }
    }
    return steps;
}

template <typename Tiling>
void SetWalk(Tiling& tiling, const std::vector<Operand>& operands, const std::vector<Step>& steps, int64_t rowAlignment)
{
    Check(steps.size() <= sizeof tiling.shape / sizeof tiling.shape[0], "the shapes broadcast along too many axes");
    // A block holds more than 32 elements only if they are smaller than a byte.
    Check(steps.size() == 1 || steps.back().size % DivideUp(rowAlignment, 32) == 0,
        "a row of elements of less than 8 bits must be whole bytes");
    tiling.rank = steps.size();
    for (size_t axis = 0; axis < steps.size(); ++axis) {
        tiling.shape[axis] = steps[axis].size;
        for (size_t i = 0; i < operands.size(); ++i) {
            if (operands[i].strides != nullptr) {
                operands[i].strides[axis] = steps[axis].strides[i];
            }
        }
    }
}

template <typename Tiling>
void WalkElements(Tiling& tiling, const std::vector<Operand>& operands, int64_t rowAlignment)
{
    const Dims shape = WalkedShape(operands);
    tiling.total = Product(shape);
    const std::vector<Step> plain = {{tiling.total, Dims(operands.size(), 1)}};
    SetWalk(tiling, operands, tiling.total > 1 ? MergedAxes(operands, shape, 0, Count(shape)) : plain, rowAlignment);
}

// Axes counted from the end, which stay the same when a shape is broadcast to a higher rank.
Dims FromEnd(Dims axes, const Dims& shape)
{
    const int64_t rank = std::max<int64_t>(Count(shape), 1);
    for (int64_t& axis : axes) {
        axis = Axis(axis, rank) - rank;
    }
    return axes;
}

// The reduced axes make a row.
template <typename Tiling>
void WalkRows(Tiling& tiling, const std::vector<Operand>& operands, const Dims& axes, int64_t rowAlignment)
{
    const Dims shape = WalkedShape(operands);
    const Dims kept = Reduce(shape, axes, true);
    int64_t first = Count(shape);
    while (first > 0 && kept[first - 1] == 1) {
        --first;
    }
    Check(Part(kept, 0, first) == Part(shape, 0, first), "the generated kernel reduces only the last axes");
    const int64_t length = Product(Part(shape, first));
    std::vector<Step> row = {{length, Dims(operands.size(), 1)}};
    if (length > 1) {
        row = MergedAxes(operands, shape, first, Count(shape));
    }
    Check(row.size() == 1, "an input is broadcast along only some of the reduced axes");
    std::vector<Step> steps = MergedAxes(operands, shape, 0, first);
    steps.push_back(row[0]);
    tiling.total = Product(kept);
    SetWalk(tiling, operands, steps, rowAlignment);
}

// A block holds more than 32 elements only if they are smaller than a byte.
void CheckPacked(int64_t rowStride, int64_t rowAlignment)
{
    Check(rowStride != 0 || rowAlignment <= 32, "an input of less than 8 bits cannot be broadcast along the last axis");
}

// An empty walk stores nothing.
void CheckSmallerOutput(const gert::StorageShape* output, const std::vector<Operand>& operands)
{
    Check(output == nullptr || Product(StoredDims(output)) == 0 || Product(WalkedShape(operands)) != 0,
        "an output has elements, but a tensor that it is broadcast with is empty");
}

void CheckRowOutput(const gert::StorageShape* output, int64_t rows)
{
    Check(output == nullptr || Product(StoredDims(output)) == rows, "an output must have one element for each row");
}

// DataCopyPad moves at most 4,095 rows.
int64_t WholeRows(int64_t rowLength, int64_t rowAlignment, int64_t tileLength)
{
    return rowLength == 0 ? 0 : std::min<int64_t>(tileLength / RoundUp(rowLength, rowAlignment), 4095);
}
