// Tasks for the skeleton Stencil.

// The axes of a window's terms: the batch, the groups, a group's outputs and the places, then the taps, which are
// a group's inputs and the kernel's axes.
Dims TermShape(const Dims& image, const Dims& result, const Dims& kernel, int64_t groups)
{
    const int64_t parts = std::max<int64_t>(groups, 1);
    return Join(Replaced(result, 1, {parts, result[1] / parts}), Join({image[1] / parts}, kernel));
}

// An image as those terms see it: padded as far as they reach, and with strides that overlap.
View Windowed(Plan& plan, const View& image, const View& fill, const Dims& terms, const Dims& strides, const Dims& pads,
              const Dims& dilations)
{
    const int64_t rank = Count(strides);
    Dims widths;
    for (int64_t i = 0; i < rank; ++i) {
        const int64_t reach = (terms[3 + i] - 1) * strides[i] + (At(terms, i - rank) - 1) * dilations[i] + 1;
        widths.insert(widths.end(), {pads[2 * i], std::max<int64_t>(reach - pads[2 * i] - image.shape[2 + i], 0)});
    }
    View view = InMemory(plan, PaddedWith(plan, image, widths, Range(2, 2 + rank), "constant", fill));
    Dims places = {view.strides[0], view.strides[1] * terms[3 + rank], 0};
    Dims taps = {view.strides[1]};
    for (int64_t i = 0; i < rank; ++i) {
        places.push_back(view.strides[2 + i] * strides[i]);
        taps.push_back(view.strides[2 + i] * dilations[i]);
    }
    view.shape = terms;
    view.strides = Join(places, taps);
    return view;
}

// A filter as the terms see it.
View Tapped(const View& filter, const Dims& terms)
{
    const Dims outputs = Join({1, terms[1], terms[2]}, Dims(filter.shape.size() - 2, 1));
    return BroadcastTo(WithShape(filter, Join(outputs, Part(filter.shape, 1))), terms);
}

// One channel of an image, with its pads if an average counts them.
Dims CountedPart(const Dims& image, const Dims& pads, bool countsPads)
{
    return Padded(Join({1, 1}, Part(image, 2)), countsPads ? pads : Dims{0, 0}, Range(2, Count(image)));
}

Draft DraftWindow(const Task& task, const Machine& machine)
{
    Draft draft = DraftByTiles(task, machine);
    draft.task.stage.passes = Product(Part(draft.task.shape, draft.job.keptAxes, -2));  // over the same input
    return draft;
}

// `termLoads` has a bit for each load with the shape `terms`. The others, and the stores, broadcast to `shape`.
void AddWindow(Plan& plan, int64_t stage, int64_t workBits, int64_t totalBits, const Dims& shape, const Dims& terms,
               uint64_t termLoads, const Views& loads, const Views& stores)
{
    const Dims taps = Part(terms, 1 - Count(terms) / 2);
    const int64_t channels = At(shape, -Count(taps));
    const Dims groups = terms[1] * terms[2] == channels ? Part(terms, 1, 3) : Dims{1, channels};
    const Dims places = Replaced(shape, -Count(taps), groups);
    const Stage needs = {stage, workBits + 2 * totalBits, 0, 0, 0, 0, 0};
    Task task = ReductionTask(needs, Join(places, taps), Range(-Count(taps), 0), loads, stores, {}, {});
    for (size_t i = 0; i < task.views.size(); ++i) {
        if (i >= loads.size() || (termLoads >> i & 1) == 0) {
            task.views[i] = WithShape(BroadcastTo(task.views[i], shape), Join(places, Dims(taps.size(), 1)));
        }
    }
    task.draft = DraftWindow;
    AddTask(plan, task);
}
