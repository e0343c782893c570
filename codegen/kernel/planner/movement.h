// The data movement that strides cannot express, which takes tasks of its own.

// Stage 0 only moves elements.
void AddMove(Plan& plan, const View& from, const View& to) { AddMap(plan, 0, 0, to.shape, {from}, {to}); }

bool IsWhole(const View& view)
{
    Dims strides;
    const bool isFlat = FindStrides(view, {view.memory.size}, strides) && (strides[0] == 1 || view.memory.size == 1);
    return isFlat && view.offset == 0 && view.indices.empty();
}

bool IsWholeTemporary(const View& view)
{
    return view.memory.source == Source::WORKSPACE && Product(view.shape) == view.memory.size && IsWhole(view);
}

// Makes a view an output. If it is all of a temporary, the output takes that one's place and nothing is copied.
void Deliver(Plan& plan, const View& view, const View& output)
{
    const bool isFree = output.memory.source == Source::PORT && output.memory.owner == output.memory.tensor;
    if (isFree && IsWholeTemporary(view) && plan.homes[view.memory.tensor].memory.source == Source::WORKSPACE) {
        plan.homes[view.memory.tensor] = output;
    } else {
        AddMove(plan, view, WithShape(output, view.shape));
    }
}

// A dense copy.
View Packed(Plan& plan, const View& view)
{
    const View copy = Temporary(plan, view.shape, view.bits);
    AddMove(plan, view, copy);
    return copy;
}

// A reshape, through the workspace if no strides express it.
View Regrouped(Plan& plan, const View& view, const Dims& shape)
{
    Dims strides;
    return WithShape(FindStrides(view, shape, strides) ? view : Packed(plan, view), shape);
}

View TiledTo(Plan& plan, const View& view, const Dims& shape)
{
    const Dims own = Join(Dims(shape.size() - view.shape.size(), 1), view.shape);
    Dims spaced;
    Dims repeated;
    for (size_t axis = 0; axis < own.size(); ++axis) {
        spaced.insert(spaced.end(), {1, own[axis]});
        repeated.insert(repeated.end(), {own[axis] == 0 ? 1 : shape[axis] / own[axis], own[axis]});
    }
    return Regrouped(plan, BroadcastTo(WithShape(view, spaced), repeated), shape);
}

// The shapes of a concat's parts, once it is broadcast to `shape`. `axis` counts from the end.
std::vector<Dims> BroadcastParts(std::vector<Dims> parts, const Dims& shape, int64_t axis)
{
    const bool isRepeated = At(Concatenated(parts, axis), axis) == 1;
    for (Dims& part : parts) {
        part = Replaced(shape, axis, {At(part, axis) * (isRepeated ? At(shape, axis) : 1)});
    }
    return parts;
}

View Joined(Plan& plan, const Views& parts, const Dims& shape, int64_t axis)
{
    const int64_t at = Axis(axis, Count(shape));
    const View whole = Temporary(plan, shape, At(parts, 0).bits);
    int64_t first = 0;
    for (const View& part : parts) {
        AddMove(plan, part, Stepped(whole, at, first, part.shape[at]));
        first += part.shape[at];
    }
    return whole;
}

View Piled(Plan& plan, Views parts, const Dims& shape, int64_t axis)
{
    for (View& part : parts) {
        part = WithShape(part, Expanded(part.shape, {axis}));
    }
    return Joined(plan, parts, shape, axis);
}

// Neighbours with the same count are repeated together.
View RepeatedBy(Plan& plan, const View& view, const Dims& shape, const Dims& repeats, int64_t axis)
{
    const int64_t at = Axis(axis, Count(shape));
    const View whole = Temporary(plan, shape, view.bits);
    const Dims counts = repeats.size() == 1 ? Repeated(repeats, view.shape[at]) : repeats;
    for (int64_t first = 0, end = 0, filled = 0; first < Count(counts); first = end) {
        while (end < Count(counts) && counts[end] == counts[first]) {
            ++end;
        }
        const View from = WithShape(Stepped(view, at, first, end - first), Replaced(shape, at, {end - first, 1}));
        const View to = Stepped(whole, at, filled, (end - first) * counts[first]);
        AddMove(plan, from, WithShape(to, Replaced(shape, at, {end - first, counts[first]})));
        filled += to.shape[at];
    }
    return whole;
}

// Fills what follows the first `filled` elements of an axis, from those. Each round may double their number.
void FillBorder(Plan& plan, const View& view, int64_t axis, int64_t filled, const std::string& mode, const View& fill)
{
    const int64_t own = filled;
    while (filled < view.shape[axis]) {
        int64_t count = view.shape[axis] - filled;
        View from = fill;
        if (mode == "edge" || (own == 1 && mode != "constant")) {
            from = Stepped(view, axis, filled - 1, 1);
        } else if (mode == "wrap") {
            count = std::min(count, filled);
            from = Stepped(view, axis, 0, count);
        } else if (mode != "constant") {
            const int64_t mirrored = mode == "reflect" ? filled - 1 : filled;
            count = std::min(count, mirrored);
            from = Stepped(view, axis, mirrored - 1, count, -1);
        }
        const View to = Stepped(view, axis, filled, count);
        AddMove(plan, from, to);
        filled += count;
    }
}

// `widths` and `axes` are those of Padded. Only the constant mode reads `fill`.
View PaddedWith(Plan& plan, const View& view, const Dims& widths, const Dims& axes, const std::string& mode,
                const View& fill)
{
    Check(Contains(std::vector<std::string>{"constant", "edge", "reflect", "symmetric", "wrap"}, mode),
          "the mode of padding is not known");
    const Dims shape = Padded(view.shape, widths, axes);
    if (shape == view.shape) {
        return view;
    }
    const Dims at = DistinctAxes(axes, Count(shape));
    const View whole = Temporary(plan, shape, view.bits);
    Views inner = {whole};  // each without the borders of one more axis
    for (size_t i = 0; i < at.size(); ++i) {
        inner.push_back(Stepped(inner.back(), at[i], widths[2 * i % widths.size()], view.shape[at[i]]));
    }
    AddMove(plan, view, inner.back());
    for (int64_t i = Count(at) - 1; i >= 0; --i) {
        const int64_t own = view.shape[at[i]];
        const int64_t before = widths[2 * i % widths.size()];
        Check(own != 0 || shape[at[i]] == 0 || mode == "constant", "an empty axis can only be padded with a constant");
        const View value = WithShape(fill, {});
        FillBorder(plan, Stepped(inner[i], at[i], before, shape[at[i]] - before), at[i], own, mode, value);
        FillBorder(plan, Stepped(inner[i], at[i], before + own - 1, before + own, -1), at[i], own, mode, value);
    }
    return whole;
}

// Pads the last axes to whole blocks, cuts each in two, and puts the halves in `order`.
View Blocked(Plan& plan, const View& view, const Dims& blocks, const Dims& order)
{
    const int64_t batch = Count(view.shape) - Count(blocks);
    Check(batch >= 0, "a tensor has too few axes for its format");
    Dims widths;
    Dims cut = Part(view.shape, 0, batch);
    for (int64_t i = 0; i < Count(blocks); ++i) {
        const int64_t size = view.shape[batch + i];
        widths.insert(widths.end(), {0, RoundUp(size, blocks[i]) - size});
        cut.insert(cut.end(), {DivideUp(size, blocks[i]), blocks[i]});
    }
    const View padded = PaddedWith(plan, view, widths, Range(-Count(blocks), 0), "constant", Zeros(view.bits));
    return Permuted(WithShape(padded, cut), Join(Range(0, batch), order));
}

// The inverse of Blocked. A block of 0 stands for C0, the last stored size.
View Unblocked(Plan& plan, const View& view, const Dims& shape, Dims blocks, const Dims& order)
{
    const int64_t batch = Count(shape) - Count(blocks);
    Check(batch >= 0, "a tensor has too few axes for its format");
    std::replace(blocks.begin(), blocks.end(), int64_t{0}, std::max<int64_t>(At(view.shape, -1), 1));
    Dims padded = Part(shape, 0, batch);
    Dims cut = padded;
    for (int64_t i = 0; i < Count(blocks); ++i) {
        padded.push_back(RoundUp(shape[batch + i], blocks[i]));
        cut.insert(cut.end(), {padded.back() / blocks[i], blocks[i]});
    }
    const Dims axes = Join(Range(0, batch), order);
    View parts = WithShape(view, Transposed(cut, axes));
    const Dims stored = parts.strides;
    for (int64_t i = 0; i < Count(axes); ++i) {
        parts.strides[Axis(axes[i], Count(axes))] = stored[i];
    }
    parts.shape = cut;
    View whole = Regrouped(plan, parts, padded);
    whole.shape = shape;
    return whole;
}

// Where a map's result is only moved somewhere else, as into a concat, the map stores it there itself.
void SkipMoves(Plan& plan)
{
    for (size_t at = plan.tasks.size(); at-- > 0;) {
        const Task move = plan.tasks[at];
        if (move.stage.number != 0 || !IsWholeTemporary(move.views[0]) ||
            move.views[1].memory.source != Source::WORKSPACE) {
            continue;
        }
        const bool isDelivered = plan.homes[move.views[0].memory.tensor].memory.source != Source::WORKSPACE;
        const int64_t uses = UsesOf(plan, move.views[0]) + (isDelivered ? 1 : 0);
        View* store = nullptr;
        for (Task& task : plan.tasks) {
            for (size_t i = task.loads; task.draft == DraftMap && IsStore(task, i); ++i) {
                View& view = task.views[i];
                store = SharesMemory(view, move.views[0]) && Product(view.shape) == view.memory.size ? &view : store;
            }
        }
        Dims strides;
        if (uses == 2 && store != nullptr && IsWhole(*store) && FindStrides(move.views[1], store->shape, strides)) {
            *store = BroadcastTo(WithShape(move.views[1], store->shape), store->shape);
            plan.tasks.erase(plan.tasks.begin() + at);
        }
    }
}
