// Shapes and lists of numbers for generated shape inference. codegen/helpers.py reads this file.

using Dims = std::vector<int64_t>;

constexpr int64_t UNKNOWN = -1;

constexpr int64_t ANY_RANK = -2;

// Thrown where a shape depends on something that is not known while the graph is compiled.
struct Undecided {};

void Check(bool holds, const char* problem)
{
    if (!holds) {
        throw std::invalid_argument(problem);
    }
}

// A condition that cannot be decided yet is checked when the operator runs.
template <typename Condition>
void Require(Condition holds, const char* problem)
{
    try {
        Check(holds(), problem);
    } catch (const Undecided&) {
    }
}

template <typename T>
int64_t Count(const std::vector<T>& list)
{
    return static_cast<int64_t>(list.size());
}

template <typename T>
T At(const std::vector<T>& list, int64_t index)
{
    Check(-Count(list) <= index && index < Count(list), "an index or axis is out of range");
    return list[index < 0 ? index + Count(list) : index];
}

template <typename T, typename Member>
bool Contains(const std::vector<T>& list, const Member& member)
{
    return std::find(list.begin(), list.end(), member) != list.end();
}

std::string Lowercase(std::string text)
{
    std::transform(text.begin(), text.end(), text.begin(), [](unsigned char c) { return std::tolower(c); });
    return text;
}

int64_t KnownSize(int64_t size)
{
    return size == UNKNOWN ? throw Undecided() : size;
}

Dims Known(const Dims& shape)
{
    return Contains(shape, UNKNOWN) ? throw Undecided() : shape;
}

int64_t FloorDivide(int64_t a, int64_t b)
{
    Check(b != 0, "division by zero");
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

int64_t FloorModulo(int64_t a, int64_t b)
{
    Check(b != 0, "division by zero");
    const int64_t rest = b == -1 ? 0 : a % b; // INT64_MIN % -1 would trap
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

int64_t Sum(const Dims& list)
{
    return std::accumulate(list.begin(), list.end(), int64_t{0});
}

int64_t Product(const Dims& list)
{
    return std::accumulate(list.begin(), list.end(), int64_t{1}, [](int64_t a, int64_t b) { return a * b; });
}

std::vector<double> Doubles(const std::vector<float>& list)
{
    return {list.begin(), list.end()};
}

Dims Sorted(Dims list)
{
    std::sort(list.begin(), list.end());
    return list;
}

Dims Join(Dims front, const Dims& back)
{
    front.insert(front.end(), back.begin(), back.end());
    return front;
}

Dims Repeated(const Dims& list, int64_t times)
{
    Dims result;
    for (int64_t i = 0; i < times; ++i) {
        result.insert(result.end(), list.begin(), list.end());
    }
    return result;
}

template <typename T, typename Make>
std::vector<T> Each(int64_t count, Make make)
{
    std::vector<T> members;
    for (int64_t member = 0; member < count; ++member) {
        members.push_back(make(member));
    }
    return members;
}

Dims Flattened(const std::vector<Dims>& lists)
{
    return std::accumulate(lists.begin(), lists.end(), Dims(), Join);
}

int64_t RangeLength(int64_t start, int64_t stop, int64_t step)
{
    Check(step != 0, "a step cannot be 0");
    return std::max<int64_t>(-FloorDivide(start - stop, step), 0);
}

int64_t FloatRangeLength(double start, double stop, double step)
{
    const double length = std::ceil((stop - start) / step);
    Check(std::fabs(length) < 1e18, "arange needs finite bounds, and a step that is not 0");
    return std::max<int64_t>(static_cast<int64_t>(length), 0);
}

Dims Range(int64_t start, int64_t stop, int64_t step = 1)
{
    Dims result(RangeLength(start, stop, step));
    for (int64_t i = 0; i < Count(result); ++i) {
        result[i] = start + i * step;
    }
    return result;
}

// An end of a slice, by Python's rules. The limits of int64_t stand for an open end.
int64_t SliceEnd(int64_t end, int64_t size, int64_t step)
{
    const int64_t lowest = step > 0 ? 0 : -1;
    return std::min(std::max(end < 0 ? end + size : end, lowest), size + lowest);
}

// Python's list[start:stop:step].
template <typename T>
std::vector<T> Part(const std::vector<T>& list, int64_t start, int64_t stop = INT64_MAX, int64_t step = 1)
{
    std::vector<T> result;
    for (const int64_t i : Range(SliceEnd(start, Count(list), step), SliceEnd(stop, Count(list), step), step)) {
        result.push_back(list[i]);
    }
    return result;
}

const gert::Shape* OriginShape(const gert::StorageShape* shapes)
{
    return shapes == nullptr ? nullptr : &shapes->GetOriginShape();
}

template <typename Description>
const Description& Described(const Description* description)
{
    Check(description != nullptr, "an input is missing");
    return *description;
}

Dims ToDims(const gert::Shape* shape)
{
    Check(shape != nullptr, "an input is missing");
    Dims dims(shape->GetDimNum());
    for (size_t i = 0; i < dims.size(); ++i) {
        dims[i] = shape->GetDim(i);
    }
    return Contains(dims, ANY_RANK) ? throw Undecided() : dims;
}

std::vector<Dims> ListShapes(const gert::InferShapeContext* context, size_t input)
{
    std::vector<Dims> shapes;
    while (const gert::Shape* shape = context->GetDynamicInputShape(input, shapes.size())) {
        shapes.push_back(ToDims(shape));
    }
    return shapes;
}

template <typename T>
Dims ValuesOfType(const gert::Tensor& tensor)
{
    const T* values = tensor.GetData<T>();
    const int64_t count = tensor.GetShapeSize();
    return count < 0 || (values == nullptr && count != 0) ? throw Undecided() : Dims(values, values + count);
}

// An input has values here only if it is a constant of the graph, or once the operator runs.
Dims Values(const gert::Tensor* tensor)
{
    switch (tensor == nullptr ? ge::DT_UNDEFINED : tensor->GetDataType()) {
        case ge::DT_INT64:
        case ge::DT_UINT64:
            return ValuesOfType<int64_t>(*tensor);
        case ge::DT_INT32:
            return ValuesOfType<int32_t>(*tensor);
        case ge::DT_UINT32:
            return ValuesOfType<uint32_t>(*tensor);
        case ge::DT_INT16:
            return ValuesOfType<int16_t>(*tensor);
        case ge::DT_UINT16:
            return ValuesOfType<uint16_t>(*tensor);
        case ge::DT_INT8:
            return ValuesOfType<int8_t>(*tensor);
        case ge::DT_UINT8:
            return ValuesOfType<uint8_t>(*tensor);
        default:
            throw Undecided();
    }
}

// An optional output may not be there.
void SetShape(gert::Shape* shape, const Dims& dims)
{
    Check(dims.size() <= gert::Shape::kMaxDimNum, "an output has too many dimensions");
    if (shape != nullptr) {
        shape->SetDimNum(dims.size());
        for (size_t i = 0; i < dims.size(); ++i) {
            shape->SetDim(i, dims[i]);
        }
    }
}

// An output that is a list takes up several indices, so those after it move.
void SetShapes(gert::InferShapeContext* context, size_t output, const std::vector<Dims>& shapes)
{
    const auto* instances = context->GetIrOutputInstanceInfo(output);
    if (instances != nullptr && instances->GetInstanceNum() != 0) {
        Check(instances->GetInstanceNum() == shapes.size(), "an output list has the wrong number of tensors");
        for (size_t i = 0; i < shapes.size(); ++i) {
            SetShape(context->GetOutputShape(instances->GetInstanceStart() + i), shapes[i]);
        }
    }
}

void SetRanksUnknown(gert::InferShapeContext* context)
{
    for (size_t i = 0; i < context->GetComputeNodeOutputNum(); ++i) {
        SetShape(context->GetOutputShape(i), {ANY_RANK});
    }
}

bool CopyShape(const gert::Shape* from, gert::Shape* to)
{
    if (from == nullptr || to == nullptr) {
        return false;
    }
    *to = *from;
    return true;
}
