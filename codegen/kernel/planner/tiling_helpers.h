// Functions for generated tiling, in the form that host_helpers.h describes.

int64_t DivideUp(int64_t a, int64_t b) { return (a + b - 1) / b; }

int64_t RoundUp(int64_t a, int64_t step) { return DivideUp(a, step) * step; }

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
Dims StoredDims(const gert::StorageShape* port) { return port == nullptr ? Dims() : ToDims(&port->GetStorageShape()); }

// An output that is a list takes up several indices, so those after it move.
size_t OutputIndex(const gert::TilingContext* context, size_t output, size_t member)
{
    const auto* instances = context->GetIrOutputInstanceInfo(output);
    const bool isGiven = instances != nullptr && member < instances->GetInstanceNum();
    return isGiven ? instances->GetInstanceStart() + member : context->GetComputeNodeOutputNum();
}

std::vector<Dims> ListOrigins(const gert::TilingContext* context, size_t input)
{
    std::vector<Dims> shapes;
    while (const gert::StorageShape* shape = context->GetDynamicInputShape(input, shapes.size())) {
        shapes.push_back(ToDims(OriginShape(shape)));
    }
    return shapes;
}

ge::Format FormatOf(const gert::CompileTimeTensorDesc* port)
{
    return port == nullptr ? ge::FORMAT_ND : static_cast<ge::Format>(ge::GetPrimaryFormat(port->GetStorageFormat()));
}

// A row that says ND takes any format that no row before it names.
bool IsTakenBy(ge::Format given, ge::Format declared) { return given == declared || declared == ge::FORMAT_ND; }
