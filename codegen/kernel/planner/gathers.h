// Views whose elements are picked by indices, and lists of numbers that come with the call.

// The same elements, where strides alone can read them. What is broadcast stays so.
View InMemory(Plan& plan, const View& view)
{
    if (IsInMemory(view)) {
        return view;
    }
    View distinct = view;
    for (int64_t axis = 0; axis < Count(view.shape); ++axis) {
        if (view.strides[axis] == 0 && (view.indices.empty() || view.indices[0].strides[axis] == 0)) {
            distinct = Stepped(distinct, axis, 0, std::min<int64_t>(view.shape[axis], 1));
        }
    }
    return BroadcastTo(Packed(plan, distinct), view.shape);
}

// As take_along_axis. An index that is out of range gives 0.
View PickedAlong(Plan& plan, const View& tensor, const View& indices, int64_t axis)
{
    const Dims shape = TakenAlong(tensor.shape, indices.shape, axis);
    const int64_t at = Axis(axis, Count(shape));
    const View table = InMemory(plan, tensor);
    View view = BroadcastTo(Stepped(table, at, 0, 1), shape);
    view.indices = {BroadcastTo(InMemory(plan, indices), shape)};
    view.extras = {table.strides[at], table.shape[at]};
    return view;
}

// As take. Both tensors get the axes of the result, and one more, along which the indices pick.
View PickedFrom(Plan& plan, const View& tensor, const View& indices, int64_t axis, int64_t batchDims)
{
    const Dims shape = Taken(tensor.shape, indices.shape, axis, batchDims);
    const int64_t at = Axis(axis, Count(tensor.shape));
    const int64_t batch = batchDims < 0 ? batchDims + Count(indices.shape) : batchDims;
    const int64_t end = at + 1 + Count(indices.shape) - batch;
    const Dims spaced = Expanded(tensor.shape, Range(at + 1, end));
    const Dims placed = Expanded(indices.shape, Join(Range(batch, at + 1), Range(end, Count(spaced))));
    return WithShape(PickedAlong(plan, WithShape(tensor, spaced), WithShape(indices, placed), at), shape);
}

// The numbers travel in the tiling data, which has room for `most`.
View Listed(Plan& plan, const Dims& numbers, int64_t bits, int64_t most)
{
    Check(Count(numbers) <= most, "a list that becomes a tensor is longer than the tiling data has room for");
    View view = Dense(Source::LISTED, 0, {Count(numbers)}, bits);
    view.extras = numbers;
    return InMemory(plan, view);
}

// The bits of each number as a float32.
template <typename T>
Dims FloatCodes(const std::vector<T>& numbers)
{
    Dims codes;
    for (const float number : numbers) {
        uint32_t code = 0;
        std::copy_n(reinterpret_cast<const char*>(&number), sizeof(code), reinterpret_cast<char*>(&code));
        codes.push_back(code);
    }
    return codes;
}

// Threads keep their data cache in the unified buffer.
Machine WithThreads(gert::TilingContext* context, Machine machine, bool hasThreads)
{
    constexpr int64_t CACHE_BYTES = 32768;
    machine.hasThreads = hasThreads;
    if (hasThreads) {
        machine.bufferBytes -= CACHE_BYTES;
        context->SetLocalMemorySize(machine.bufferBytes);
    }
    return machine;
}
