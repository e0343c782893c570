// A convolution as a product. Its factors have the axes [batch, group, filter, places..., taps..., channel].

// Otherwise it is depthwise, and suits the vector unit.
bool SumsChannels(const Dims& filter, int64_t groups) { return groups == 1 || At(filter, 1) != 1; }

Dims PatchShape(const Dims& result, const Dims& filter, int64_t groups)
{
    return Join(Join({result[0], groups, 1}, Part(result, 2)), Join(Part(filter, 2), {filter[1]}));
}

Dims FilterShape(const Dims& filter, int64_t groups)
{
    const Dims places(filter.size() - 2, 1);
    return Join(Join({groups, filter[0] / groups}, places), Join(Part(filter, 2), {filter[1]}));
}

View MovedAxis(const View& view, int64_t from, int64_t to)
{
    return Permuted(view, Moved(Range(0, Count(view.shape)), from, to));
}

// The windows of an image, which overlap. It is copied only to pad it or to put its channels last.
View Patches(Plan& plan, const View& x, const Dims& shape, const Dims& strides, const Dims& pads, const Dims& dilations)
{
    if (Product(shape) == 0) {
        return BroadcastTo(Zeros(x.bits), shape);
    }
    const int64_t rank = Count(strides);
    const View grouped = WithShape(x, Replaced(x.shape, 1, {shape[1], shape.back()}));
    View image = PaddedWith(plan, MovedAxis(grouped, 2, -1), pads, Range(2, 2 + rank), "constant", Zeros(x.bits));
    const bool hasTaps = Product(Part(shape, -1 - rank, -1)) > 1;
    if (!IsInMemory(image) || (hasTaps && shape.back() > 1 && image.strides.back() != 1)) {
        image = Packed(plan, image);
    }
    Dims places;
    Dims taps;
    for (int64_t axis = 0; axis < rank; ++axis) {
        places.push_back(image.strides[2 + axis] * strides[axis]);
        taps.push_back(image.strides[2 + axis] * dilations[axis]);
    }
    image.strides = Join(Join({image.strides[0], image.strides[1], 0}, places), Join(taps, {image.strides.back()}));
    image.shape = shape;
    return image;
}

// From [group, filter, channel, taps...].
View GroupedFilters(Plan& plan, const View& filters, const Dims& shape)
{
    const View view = MovedAxis(filters, 2, -1);
    const bool isReadable = view.strides[1] == 1 || view.strides.back() == 1 || view.shape.back() == 1;
    return WithShape(isReadable ? view : Packed(plan, view), shape);
}

View Filters(Plan& plan, const View& filter, const Dims& shape)
{
    return GroupedFilters(plan, WithShape(filter, Replaced(filter.shape, 0, Part(shape, 0, 2))), shape);
}

// A transposed convolution is a plain one, of the image with zeros between its elements, by the flipped filter.
Dims TurnedShape(const Dims& filter, int64_t groups)
{
    return Join({filter[1] * groups, filter[0] / groups}, Part(filter, 2));
}

View TurnedFilters(Plan& plan, const View& filter, const Dims& shape)
{
    const View grouped = WithShape(filter, Replaced(filter.shape, 0, {shape[0], shape.back()}));
    return GroupedFilters(plan, Flipped(MovedAxis(grouped, 1, 2), Range(3, Count(grouped.shape))), shape);
}

View SpreadPatches(Plan& plan, const View& x, const Dims& shape, const Dims& strides, const Dims& pads,
                   const Dims& dilations)
{
    const int64_t rank = Count(strides);
    Dims spaced = {x.shape[0]};
    Dims spread = {x.shape[0]};
    Dims gaps;
    Dims borders;
    for (int64_t axis = 0; axis < rank; ++axis) {
        const int64_t reach = (shape[3 + rank + axis] - 1) * dilations[axis];
        spaced.insert(spaced.end(), {x.shape[2 + axis], 1});
        spread.push_back(x.shape[2 + axis] * strides[axis]);
        gaps.insert(gaps.end(), {0, strides[axis] - 1});
        borders.insert(borders.end(), {reach, std::max<int64_t>(pads[2 * axis] + shape[3 + axis] - spread.back(), 0)});
    }
    View image = WithShape(MovedAxis(x, 1, -1), Join(spaced, {x.shape[1]}));
    image = PaddedWith(plan, image, gaps, Range(2, 2 + 2 * rank, 2), "constant", Zeros(x.bits));
    image = WithShape(image, Join(spread, {x.shape[1]}));
    image = PaddedWith(plan, image, borders, Range(1, 1 + rank), "constant", Zeros(x.bits));
    for (int64_t axis = 0; axis < rank; ++axis) {
        image = Stepped(image, 1 + axis, pads[2 * axis], shape[3 + axis] + borders[2 * axis]);
    }
    return Patches(plan, MovedAxis(image, -1, 1), shape, Dims(rank, 1), Dims(2 * rank, 0), dilations);
}
