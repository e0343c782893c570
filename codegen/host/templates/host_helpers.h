// Functions for generated host files. codegen/helpers.py reads this file.

template <typename Context>
ge::graphStatus Fail(const Context* context, const char* message)
{
    std::fprintf(stderr, "[ERROR] %s: %s\n", context->GetNodeType(), message);
    return ge::GRAPH_FAILED;
}

template <typename T>
std::vector<T> ToVector(const gert::TypedContinuousVector<T>& list)
{
    return std::vector<T>(list.GetData(), list.GetData() + list.GetSize());
}

std::vector<std::vector<int64_t>> ToVectors(const gert::ContinuousVectorVector& lists)
{
    std::vector<std::vector<int64_t>> result;
    for (size_t i = 0; i < lists.GetSize(); ++i) {
        const auto* values = static_cast<const int64_t*>(lists.Get(i)->GetData());
        result.emplace_back(values, values + lists.Get(i)->GetSize());
    }
    return result;
}

// An output that is a list takes up several indices, so those after it move.
void SetOutputDataTypes(gert::InferDataTypeContext* context, size_t output, ge::DataType dtype)
{
    const auto* instances = context->GetIrOutputInstanceInfo(output);
    for (size_t i = 0; instances != nullptr && i < instances->GetInstanceNum(); ++i) {
        context->SetOutputDataType(instances->GetInstanceStart() + i, dtype);
    }
}

// The last column of the first row that starts with the key. An absent input, DT_UNDEFINED, matches any.
ge::DataType FirstMatch(const std::vector<ge::DataType>& key, const std::vector<std::vector<ge::DataType>>& rows)
{
    const auto matches = [](ge::DataType given, ge::DataType declared) {
        return given == declared || given == ge::DT_UNDEFINED;
    };
    for (const auto& row : rows) {
        if (std::equal(key.begin(), key.end(), row.begin(), matches)) {
            return row.back();
        }
    }
    return ge::DT_UNDEFINED;
}
