// Tensors as the tiling function sees them, and the data movement that only changes strides.

enum class Source { ABSENT, PORT, WORKSPACE, POSITIONS, ZEROS, LISTED, CUBE };

struct Memory {
    Source source;
    int64_t tensor;  // which of the kernel's arguments, or which tensor of the workspace
    int64_t member;  // of a list, or -1
    int64_t owner;  // `tensor`, or for an output in place the input's
    int64_t size;
};

// Offsets and strides count elements.
struct View {
    Memory memory;
    int64_t bits;
    int64_t offset;
    Dims shape;
    Dims strides;
    std::vector<View> indices;  // none, or one of its shape, whose values pick along one more axis
    Dims extras;  // with indices, that axis's stride and size; if LISTED, the numbers
};

using Views = std::vector<View>;

Dims DenseStrides(const Dims& shape)
{
    Dims strides(shape.size(), 1);
    for (int64_t axis = Count(shape) - 1; axis > 0; --axis) {
        strides[axis - 1] = strides[axis] * shape[axis];
    }
    return strides;
}

View Dense(Source source, int64_t tensor, const Dims& shape, int64_t bits)
{
    return {{source, tensor, -1, tensor, Product(shape)}, bits, 0, shape, DenseStrides(shape), {}, {}};
}

View Absent() { return Dense(Source::ABSENT, 0, {}, 8); }

View Input(int64_t tensor, const Dims& shape, int64_t bits) { return Dense(Source::PORT, tensor, shape, bits); }

// `given` is what the caller made room for; an optional output may be left out.
View Output(int64_t tensor, const gert::StorageShape* given, const Dims& shape, int64_t bits)
{
    Check(given == nullptr || Product(StoredDims(given)) == Product(shape), "an output has the wrong size");
    return Dense(given == nullptr ? Source::ABSENT : Source::PORT, tensor, shape, bits);
}

View InPlaceOf(View output, int64_t input)
{
    output.memory.owner = input;
    return output;
}

View Member(View list, int64_t member)
{
    list.memory.member = member;
    return list;
}

View Zeros(int64_t bits) { return Dense(Source::ZEROS, 0, {}, bits); }

// Each element is `first` plus the sum of its coordinates times `strides`, as an int32.
View Positions(const Dims& shape, const Dims& strides, int64_t first)
{
    int64_t reach = std::abs(first);
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        reach += shape[axis] * std::abs(strides[axis]);
    }
    Check(reach < 0x7F000000, "a kernel counts positions only up to 2,130,706,431");
    return {{Source::POSITIONS, 0, -1, 0, 0}, 32, first, shape, strides, {}, {}};
}

// Each element's place among those that it is reduced with.
View PositionsAlong(const Dims& shape, const Dims& axes, int64_t first)
{
    Dims strides(shape.size(), 0);
    int64_t stride = 1;
    for (int64_t axis = Count(shape) - 1; axis >= 0; --axis) {
        if (Contains(axes, axis - Count(shape))) {
            strides[axis] = stride;
            stride *= shape[axis];
        }
    }
    return Positions(shape, strides, first);
}

// How far each element of a matrix lies above the diagonal `k`.
View AboveDiagonal(const Dims& shape, int64_t k)
{
    const Dims matrix = {At(shape, -2), At(shape, -1)};
    return Positions(matrix, {-1, 1}, -std::min(std::max(k, -matrix[0]), matrix[1]));
}

View BroadcastTo(View view, const Dims& shape)
{
    Check(view.shape.size() <= shape.size(), "the shapes do not broadcast");
    view.strides.insert(view.strides.begin(), shape.size() - view.shape.size(), 0);
    view.shape.insert(view.shape.begin(), shape.size() - view.shape.size(), 1);
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        Check(view.shape[axis] == 1 || view.shape[axis] == shape[axis], "the shapes do not broadcast");
        view.strides[axis] = view.shape[axis] == 1 ? 0 : view.strides[axis];
    }
    view.shape = shape;
    for (View& indices : view.indices) {
        indices = BroadcastTo(indices, shape);
    }
    return view;
}

// The strides that give a view another shape, if any do.
bool FindStrides(const View& view, const Dims& shape, Dims& strides)
{
    Check(Product(shape) == Product(view.shape), "a reshape changes the number of elements");
    if (!view.indices.empty() && !FindStrides(view.indices[0], shape, strides)) {
        return false;
    }
    strides = DenseStrides(shape);
    int64_t next = Count(view.shape) - 1;
    int64_t run = 1;  // elements that are evenly spaced and not yet given to an axis
    int64_t stride = 1;
    for (int64_t axis = Count(shape) - 1; axis >= 0 && Product(shape) != 0; --axis) {
        for (; run % shape[axis] != 0; --next) {
            if (run == 1) {
                stride = view.strides[next];
            } else if (view.shape[next] != 1 && view.strides[next] != run * stride) {
                return false;
            }
            run *= view.shape[next];
        }
        strides[axis] = stride;
        stride *= shape[axis];
        run /= shape[axis];
    }
    return true;
}

// For a dense view, or a shape that only adds or drops axes of size 1.
View WithShape(const View& view, const Dims& shape)
{
    Dims strides;
    Check(FindStrides(view, shape, strides), "no strides give this shape");
    const Views indices = view.indices.empty() ? Views() : Views{WithShape(view.indices[0], shape)};
    return {view.memory, view.bits, view.offset, shape, strides, indices, view.extras};
}

View Permuted(View view, const Dims& axes)
{
    view.shape = Transposed(view.shape, axes);
    view.strides = Transposed(view.strides, axes);
    for (View& indices : view.indices) {
        indices = Permuted(indices, axes);
    }
    return view;
}

View Stepped(View view, int64_t axis, int64_t first, int64_t count, int64_t step = 1)
{
    view.offset += count == 0 ? 0 : first * view.strides[axis];
    view.shape[axis] = count;
    view.strides[axis] *= count > 1 ? step : 1;
    for (View& indices : view.indices) {
        indices = Stepped(indices, axis, first, count, step);
    }
    return view;
}

View Flipped(View view, const Dims& axes)
{
    for (const int64_t axis : DistinctAxes(axes, Count(view.shape))) {
        view = Stepped(view, axis, view.shape[axis] - 1, view.shape[axis], -1);
    }
    return view;
}

// A slice whose shape is known. Each start counts as in Python.
View SliceOf(View view, const Dims& shape, const Dims& start, const Dims& step, const Dims& axes)
{
    const Dims at = DistinctAxes(axes, Count(shape));
    for (size_t i = 0; i < at.size(); ++i) {
        view = Stepped(view, at[i], SliceEnd(start[i], view.shape[at[i]], step[i]), shape[at[i]], step[i]);
    }
    return view;
}

// The arguments after `shape`, which is the result's, are those of StridedSliced.
View Subscripted(View view, const Dims& shape, const Dims& begin, const Dims& end, const Dims& strides,
                 int64_t beginMask, int64_t endMask, int64_t ellipsisMask, int64_t newAxisMask, int64_t shrinkMask)
{
    int64_t skipped = Count(view.shape);
    for (size_t i = 0; i < begin.size(); ++i) {
        skipped -= HasBit(ellipsisMask | newAxisMask, i) ? 0 : 1;
    }
    int64_t axis = 0;
    for (size_t i = 0; i < begin.size(); ++i) {
        if (HasBit(ellipsisMask, i)) {
            axis += skipped;
        } else if (!HasBit(newAxisMask, i)) {
            const int64_t size = view.shape[axis];
            const bool isIndex = HasBit(shrinkMask, i);
            const int64_t step = isIndex ? 1 : strides[i];
            const int64_t start = HasBit(beginMask, i) && !isIndex ? (step > 0 ? 0 : INT64_MAX) : begin[i];
            const int64_t stop = HasBit(endMask, i) ? (step > 0 ? INT64_MAX : INT64_MIN) : end[i];
            const int64_t count = isIndex ? 1 : SliceLength(size, start, stop, step);
            view = Stepped(view, axis++, SliceEnd(start, size, step), count, step);
        }
    }
    return WithShape(view, shape);
}

// One of the parts that lie side by side along an axis.
View PartOf(const View& view, const std::vector<Dims>& parts, int64_t axis, int64_t part)
{
    const Dims shape = At(parts, part);
    const int64_t at = Axis(axis, Count(shape));
    int64_t first = 0;
    for (const Dims& before : Part(parts, 0, part)) {
        first += before[at];
    }
    return Stepped(view, at, first, shape[at]);
}

// One of the parts between cut points, which may overlap.
View CutOf(const View& view, const Dims& cuts, int64_t axis, int64_t part)
{
    const int64_t at = Axis(axis, Count(view.shape));
    const int64_t start = At(Join({0}, cuts), part);
    const int64_t count = SliceLength(view.shape[at], start, At(Join(cuts, {INT64_MAX}), part), 1);
    return Stepped(view, at, SliceEnd(start, view.shape[at], 1), count);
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

Dims EveryAxis() { return Range(-32, 0); }

// How many elements make each total.
int64_t RowLength(const Dims& shape, const Dims& axes)
{
    int64_t length = 1;
    for (int64_t axis = 0; axis < Count(shape); ++axis) {
        length *= Contains(axes, axis - Count(shape)) ? shape[axis] : 1;
    }
    return length;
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
