// The shape rules of the compute language. codegen/helpers.py reads this file.

int64_t Axis(int64_t axis, int64_t rank)
{
    Check(-rank <= axis && axis < rank, "an axis is out of range");
    return axis < 0 ? axis + rank : axis;
}

Dims DistinctAxes(const Dims& axes, int64_t rank)
{
    Dims result;
    for (const int64_t axis : axes) {
        Check(!Contains(result, Axis(axis, rank)), "an axis is named twice");
        result.push_back(Axis(axis, rank));
    }
    return result;
}

// The best knowledge of a size that a and b must both be.
int64_t Agree(int64_t a, int64_t b, const char* problem)
{
    Check(a == b || a == UNKNOWN || b == UNKNOWN, problem);
    return a == UNKNOWN ? b : a;
}

Dims Replaced(const Dims& x, int64_t axis, const Dims& sizes)
{
    const int64_t at = Axis(axis, Count(x));
    return Join(Join(Part(x, 0, at), sizes), Part(x, at + 1));
}

Dims Broadcast(Dims a, Dims b)
{
    const size_t rank = std::max(a.size(), b.size());
    a.insert(a.begin(), rank - a.size(), 1);
    b.insert(b.begin(), rank - b.size(), 1);
    for (size_t i = 0; i < rank; ++i) {
        if (b[i] != 1) {
            a[i] = a[i] == 1 ? b[i] : Agree(a[i], b[i], "the shapes do not broadcast");
        }
    }
    return a;
}

// An axis may repeat, and a scalar has axis 0 or -1.
Dims Reduce(const Dims& x, Dims axes, bool keepDims)
{
    for (int64_t& axis : axes) {
        axis = Axis(axis, std::max<int64_t>(Count(x), 1));
    }
    Dims result;
    for (int64_t i = 0; i < Count(x); ++i) {
        if (!Contains(axes, i)) {
            result.push_back(x[i]);
        } else if (keepDims) {
            result.push_back(1);
        }
    }
    return result;
}

Dims MatrixProduct(const Dims& a, const Dims& b)
{
    Check(!a.empty() && !b.empty(), "a scalar is not a matrix");
    Agree(a.back(), At(b, b.size() > 1 ? -2 : 0), "the inner sizes of the matrices differ");
    const Dims batch = Broadcast(Part(a, 0, -2), Part(b, 0, -2));
    return Join(Join(batch, Part(a, -2, -1)), b.size() > 1 ? Dims{b.back()} : Dims());
}

Dims Reshaped(const Dims& x, Dims shape)
{
    const auto open = std::find(shape.begin(), shape.end(), -1);
    Dims given = shape;
    if (open != shape.end()) {
        given[open - shape.begin()] = 1;
    }
    Check(given.empty() || Sorted(given).front() >= 0, "a shape may hold one -1 and no other negative number");
    if (!Contains(x, UNKNOWN)) {
        if (open != shape.end()) {
            *open = FloorDivide(Product(x), Product(given));
        }
        Check(Product(shape) == Product(x), "a reshape changes the number of elements");
    }
    return shape;
}

Dims Expanded(Dims x, const Dims& axes)
{
    for (const int64_t axis : Sorted(DistinctAxes(axes, Count(x) + Count(axes)))) {
        x.insert(x.begin() + axis, 1);
    }
    return x;
}

Dims Squeezed(const Dims& x, const Dims& axes)
{
    for (const int64_t axis : DistinctAxes(axes, Count(x))) {
        Agree(x[axis], 1, "only an axis of size 1 can be squeezed");
    }
    return Reduce(x, axes, false);
}

Dims WithoutOnes(Dims x)
{
    x.erase(std::remove(x.begin(), x.end(), 1), x.end());
    return Known(x);
}

Dims Transposed(const Dims& x, const Dims& axes)
{
    Check(axes.size() == x.size(), "a permutation must name every axis");
    Dims result;
    for (const int64_t axis : DistinctAxes(axes, Count(x))) {
        result.push_back(x[axis]);
    }
    return result;
}

Dims Swapped(Dims x, int64_t first, int64_t second)
{
    std::swap(x[Axis(first, Count(x))], x[Axis(second, Count(x))]);
    return x;
}

Dims Moved(const Dims& x, int64_t source, int64_t destination)
{
    Dims result = Replaced(x, source, {});
    result.insert(result.begin() + Axis(destination, Count(x)), At(x, source));
    return result;
}

// A -1 in the shape keeps that dimension of x.
Dims Stretched(const Dims& x, Dims shape)
{
    Check(shape.size() >= x.size(), "cannot broadcast to fewer dimensions");
    const size_t added = shape.size() - x.size();
    for (size_t i = 0; i < shape.size(); ++i) {
        if (i >= added && shape[i] == -1) {
            shape[i] = x[i - added];
        } else {
            Check(shape[i] >= 0, "a shape holds a negative number");
            Agree(i < added || x[i - added] == 1 ? UNKNOWN : x[i - added], shape[i], "cannot broadcast to this shape");
        }
    }
    return shape;
}

Dims Tiled(Dims x, const Dims& repeats)
{
    x.insert(x.begin(), std::max(x.size(), repeats.size()) - x.size(), 1);
    for (size_t i = 0; i < repeats.size(); ++i) {
        Check(repeats[i] >= 0, "a number of repeats is negative");
        int64_t& size = x[x.size() - repeats.size() + i];
        size = size == UNKNOWN ? UNKNOWN : size * repeats[i];
    }
    return x;
}

Dims RepeatedAlong(const Dims& x, const Dims& repeats, int64_t axis)
{
    Check(repeats.empty() || Sorted(repeats).front() >= 0, "a number of repeats is negative");
    if (repeats.size() == 1) {
        return Replaced(x, axis, Tiled({At(x, axis)}, repeats));
    }
    Agree(Count(repeats), At(x, axis), "there must be one number of repeats for each element");
    return Replaced(x, axis, {Sum(repeats)});
}

Dims Concatenated(const std::vector<Dims>& shapes, int64_t axis)
{
    Dims result = Replaced(At(shapes, 0), axis, {0});
    const int64_t joined = Axis(axis, Count(result));
    for (const Dims& shape : shapes) {
        Check(shape.size() == result.size(), "the tensors to join differ in rank");
        for (int64_t i = 0; i < Count(shape); ++i) {
            if (i != joined) {
                result[i] = Agree(result[i], shape[i], "the tensors to join differ in another axis");
            } else {
                result[i] = result[i] == UNKNOWN || shape[i] == UNKNOWN ? UNKNOWN : result[i] + shape[i];
            }
        }
    }
    return result;
}

Dims Stacked(std::vector<Dims> shapes, int64_t axis)
{
    for (Dims& shape : shapes) {
        shape = Expanded(shape, {axis});
    }
    return Concatenated(shapes, axis);
}

// One size may be -1, for the rest.
std::vector<Dims> SplitBySizes(const Dims& x, const Dims& sizes, int64_t axis)
{
    const int64_t whole = At(x, axis);
    const int64_t open = std::count(sizes.begin(), sizes.end(), -1);
    const int64_t rest = whole == UNKNOWN ? UNKNOWN : whole - Sum(sizes) - open;
    Check(open <= 1 && (whole == UNKNOWN || (open == 1 ? rest >= 0 : rest == 0)), "the sizes do not add up to the axis");
    std::vector<Dims> parts;
    for (const int64_t size : sizes) {
        Check(size >= -1, "a size is negative");
        parts.push_back(Replaced(x, axis, {size == -1 ? rest : size}));
    }
    return parts;
}

std::vector<Dims> SplitEvenly(const Dims& x, int64_t count, int64_t axis)
{
    const int64_t whole = At(x, axis);
    Check(count > 0 && (whole == UNKNOWN || whole % count == 0), "the axis does not split into equal parts");
    return std::vector<Dims>(count, Replaced(x, axis, {whole == UNKNOWN ? UNKNOWN : whole / count}));
}

int64_t SliceLength(int64_t size, int64_t start, int64_t stop, int64_t step)
{
    return size == UNKNOWN ? UNKNOWN : RangeLength(SliceEnd(start, size, step), SliceEnd(stop, size, step), step);
}

std::vector<Dims> SplitAt(const Dims& x, const Dims& cuts, int64_t axis)
{
    const Dims ends = Join(Join({0}, cuts), {INT64_MAX});
    std::vector<Dims> parts;
    for (size_t i = 1; i < ends.size(); ++i) {
        parts.push_back(Replaced(x, axis, {SliceLength(At(x, axis), ends[i - 1], ends[i], 1)}));
    }
    return parts;
}

Dims OpenEnds(Dims steps)
{
    for (int64_t& step : steps) {
        step = step > 0 ? INT64_MAX : INT64_MIN;
    }
    return steps;
}

Dims Sliced(Dims x, const Dims& start, const Dims& stop, const Dims& step, const Dims& axes)
{
    const size_t count = start.size();
    Check(stop.size() == count && step.size() == count && axes.size() == count, "a slice's lists differ in length");
    const Dims at = DistinctAxes(axes, Count(x));
    for (size_t i = 0; i < count; ++i) {
        x[at[i]] = SliceLength(x[at[i]], start[i], stop[i], step[i]);
    }
    return x;
}

// A size of -1 is the rest of its axis.
Dims SlicedBySize(Dims x, const Dims& start, const Dims& size, const Dims& axes)
{
    Check(size.size() == start.size() && axes.size() == start.size(), "a slice's lists differ in length");
    const Dims at = DistinctAxes(axes, Count(x));
    for (size_t i = 0; i < start.size(); ++i) {
        const int64_t whole = x[at[i]];
        const bool fits = whole == UNKNOWN || start[i] + std::max<int64_t>(size[i], 0) <= whole;
        Check(start[i] >= 0 && size[i] >= -1 && fits, "a slice does not fit in its tensor");
        x[at[i]] = size[i] == -1 && whole != UNKNOWN ? whole - start[i] : size[i];
    }
    return x;
}

bool HasBit(int64_t mask, size_t bit)
{
    return (mask >> bit & 1) != 0;
}

// numpy's basic indexing in TensorFlow's encoding: bit i of each mask qualifies entry i of the lists.
Dims StridedSliced(
    const Dims& x, const Dims& begin, const Dims& end, const Dims& strides, int64_t beginMask, int64_t endMask,
    int64_t ellipsisMask, int64_t newAxisMask, int64_t shrinkMask)
{
    Check(end.size() == begin.size() && strides.size() == begin.size(), "a slice's lists differ in length");
    Check(begin.size() < 63, "a slice has too many entries");
    int64_t skipped = Count(x);
    int64_t ellipses = 0;
    for (size_t i = 0; i < begin.size(); ++i) {
        skipped -= !HasBit(ellipsisMask | newAxisMask, i);
        ellipses += HasBit(ellipsisMask, i);
    }
    Check(skipped >= 0 && ellipses <= 1, "a slice has too many entries");
    Dims result;
    int64_t axis = 0;
    for (size_t i = 0; i < begin.size(); ++i) {
        if (HasBit(ellipsisMask, i)) {
            result = Join(result, Part(x, axis, axis + skipped));
            axis += skipped;
        } else if (HasBit(newAxisMask, i)) {
            result.push_back(1);
        } else if (HasBit(shrinkMask, i)) {
            const int64_t size = x[axis++];
            Check(size == UNKNOWN || (-size <= begin[i] && begin[i] < size), "an index is out of range");
        } else {
            const bool forward = strides[i] > 0;
            const int64_t start = HasBit(beginMask, i) ? (forward ? 0 : INT64_MAX) : begin[i];
            const int64_t stop = HasBit(endMask, i) ? (forward ? INT64_MAX : INT64_MIN) : end[i];
            result.push_back(SliceLength(x[axis++], start, stop, strides[i]));
        }
    }
    return Join(result, Part(x, axis));
}

Dims Taken(const Dims& x, const Dims& indices, int64_t axis, int64_t batchDims)
{
    const int64_t batch = batchDims < 0 ? batchDims + Count(indices) : batchDims;
    Check(0 <= batch && batch <= std::min(Axis(axis, Count(x)), Count(indices)), "batch_dims is out of range");
    for (int64_t i = 0; i < batch; ++i) {
        Agree(x[i], indices[i], "the tensor and its indices differ in their batches");
    }
    return Replaced(x, axis, Part(indices, batch));
}

Dims TakenAlong(const Dims& x, const Dims& indices, int64_t axis)
{
    Check(x.size() == indices.size(), "the tensor and its indices differ in rank");
    return Broadcast(Replaced(x, axis, {1}), indices);
}

// The widths are one (before, after) pair, or a pair for each axis.
Dims Padded(Dims x, const Dims& widths, const Dims& axes)
{
    const Dims pairs = widths.size() == 2 ? Repeated(widths, Count(axes)) : widths;
    Check(pairs.size() == 2 * axes.size(), "padding needs a pair of widths for each axis");
    const Dims at = DistinctAxes(axes, Count(x));
    for (size_t i = 0; i < pairs.size(); ++i) {
        Check(pairs[i] >= 0, "a width of padding is negative");
        x[at[i / 2]] += x[at[i / 2]] == UNKNOWN ? 0 : pairs[i];
    }
    return x;
}

// How many windows fit along each spatial axis. `pads` has a (before, after) pair for each.
Dims WindowCounts(Dims sizes, const Dims& kernel, const Dims& strides, const Dims& pads, const Dims& dilations, bool ceil)
{
    const size_t rank = sizes.size();
    const bool match = kernel.size() == rank && strides.size() == rank && dilations.size() == rank;
    Check(rank > 0 && match && pads.size() == 2 * rank, "the window does not match the spatial axes");
    Check(Sorted(Join(Join(kernel, strides), dilations))[0] > 0 && Sorted(pads)[0] >= 0, "the window is not valid");
    for (size_t i = 0; i < rank; ++i) {
        if (sizes[i] != UNKNOWN) {
            const int64_t end = pads[2 * i] + sizes[i];
            const int64_t room = end + pads[2 * i + 1] - (kernel[i] - 1) * dilations[i] - 1;
            const int64_t count = FloorDivide(ceil ? room + strides[i] - 1 : room, strides[i]) + 1;
            sizes[i] = ceil && (count - 1) * strides[i] >= end ? count - 1 : count;
            Check(sizes[i] > 0, "the window does not fit");
        }
    }
    return sizes;
}

Dims Pooled(const Dims& x, const Dims& kernel, const Dims& strides, const Dims& pads, const Dims& dilations, bool ceil)
{
    return Join(Part(x, 0, 2), WindowCounts(Part(x, 2), kernel, strides, pads, dilations, ceil));
}

Dims Convolved(
    const Dims& x, const Dims& filter, const Dims& strides, const Dims& pads, const Dims& dilations, int64_t groups)
{
    const Dims result = Pooled(x, Known(Part(filter, 2)), strides, pads, dilations, false);
    Check(groups > 0 && filter[0] % groups <= 0, "the filters do not divide into the groups");
    Agree(x[1], filter[1] == UNKNOWN ? UNKNOWN : filter[1] * groups, "the filter does not suit the channels");
    return Replaced(result, 1, {filter[0]});
}

Dims Deconvolved(const Dims& x, const Dims& filter, const Dims& sizes, const Dims& strides, const Dims& pads,
    const Dims& dilations, int64_t groups)
{
    const Dims counts = WindowCounts(sizes, Known(Part(filter, 2)), strides, pads, dilations, false);
    Check(x.size() == counts.size() + 2, "x and the sizes have different numbers of axes");
    for (size_t i = 0; i < counts.size(); ++i) {
        Check(counts[i] >= x[i + 2], "x is not what a convolution makes of these sizes");
    }
    Check(groups > 0 && filter[0] % groups <= 0, "the filters do not divide into the groups");
    Agree(x[1], filter[0], "the filter does not suit the channels");
    return Join({x[0], filter[1] == UNKNOWN ? UNKNOWN : filter[1] * groups}, sizes);
}

// Pads that give each axis size / stride windows. An odd one goes after, unless `lower`.
Dims SamePads(const Dims& sizes, const Dims& kernel, const Dims& strides, const Dims& dilations, bool lower)
{
    Dims pads;
    for (int64_t i = 0; i < Count(sizes); ++i) {
        const int64_t reach = (At(kernel, i) - 1) * At(dilations, i);
        const int64_t total = std::max<int64_t>(reach - FloorModulo(sizes[i] - 1, At(strides, i)), 0);
        const int64_t before = (total + lower) / 2;
        pads.insert(pads.end(), {before, total - before});
    }
    return pads;
}

// A letter for each axis of a plain format, or of the one that a blocked format is cut from.
std::string PlainAxes(const std::string& format)
{
    const std::string name = Lowercase(format);
    if (name == "nc1hwc0" || name == "fractal_z") {
        return "nchw";
    }
    return name == "ndc1hwc0" || name == "fractal_z_3d" ? "ncdhw" : name;
}

// The same for a tensor's original format, if that names its axes.
std::string AxisNames(ge::Format format, const std::string& otherwise)
{
    const std::vector<std::pair<ge::Format, const char*>> named = {
        {ge::FORMAT_NCHW, "nchw"},   {ge::FORMAT_NHWC, "nhwc"},   {ge::FORMAT_HWCN, "hwcn"},   {ge::FORMAT_CHWN, "chwn"},
        {ge::FORMAT_NCDHW, "ncdhw"}, {ge::FORMAT_NDHWC, "ndhwc"}, {ge::FORMAT_DHWCN, "dhwcn"}, {ge::FORMAT_DHWNC, "dhwnc"}};
    for (const auto& each : named) {
        if (each.first == format) {
            return each.second;
        }
    }
    return PlainAxes(otherwise);
}

// The transposition from one plain format to another. ND takes on any names, and a blocked format keeps them.
Dims AxisOrder(const std::string& from, const std::string& to, int64_t rank)
{
    const std::string source = Lowercase(from);
    const std::string target = Lowercase(to);
    Dims order;
    for (const char axis : target) {
        order.push_back(static_cast<int64_t>(source.find(axis)));
    }
    return Sorted(order) == Range(0, rank) && source.size() == target.size() ? order : Range(0, rank);
}
