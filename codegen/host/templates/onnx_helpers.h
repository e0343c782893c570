// Functions for generated ONNX plugins. codegen/helpers.py reads this file.

// CANN gives a node's attributes as one JSON text, from which fields that are zero or empty are left out.
nlohmann::json ReadAttributes(const ge::Operator& node)
{
    nlohmann::json byName = nlohmann::json::object();
    ge::AscendString text;
    if (node.GetAttr("attribute", text) == ge::GRAPH_SUCCESS) {
        const nlohmann::json parsed = nlohmann::json::parse(text.GetString());
        for (const auto& attribute : parsed.at("attribute")) {
            byName[attribute.at("name").get<std::string>()] = attribute;
        }
    }
    return byName;
}

// The attributes in the form of CANN's JSON, but with every digit of a float.
nlohmann::json ReadNodeProto(const google::protobuf::Message* node)
{
    if (node == nullptr) {
        throw std::invalid_argument("there is no node");
    }
    nlohmann::json byName = nlohmann::json::object();
    for (const auto& attribute : reinterpret_cast<const ge::onnx::NodeProto*>(node)->attribute()) {
        nlohmann::json& fields = byName[attribute.name()];
        fields["type"] = static_cast<int>(attribute.type());
        fields["i"] = attribute.i();
        fields["f"] = attribute.f();
        fields["s"] = attribute.s();
        fields["ints"] = std::vector<int64_t>(attribute.ints().begin(), attribute.ints().end());
        fields["floats"] = std::vector<float>(attribute.floats().begin(), attribute.floats().end());
    }
    return byName;
}

// `type` is an onnx.AttributeProto.AttributeType.
const nlohmann::json& AttributeOfType(const nlohmann::json& attributes, const std::string& name, int type)
{
    if (attributes.count(name) == 0) {
        throw std::invalid_argument("the node has no attribute '" + name + "'");
    }
    if (attributes.at(name).value("type", type) != type) {
        throw std::invalid_argument("the node's attribute '" + name + "' has the wrong type");
    }
    return attributes.at(name);
}

int64_t IntAttribute(const nlohmann::json& attributes, const std::string& name)
{
    constexpr int INT = 2;
    return AttributeOfType(attributes, name, INT).value("i", int64_t{0});
}

bool BoolAttribute(const nlohmann::json& attributes, const std::string& name)
{
    return IntAttribute(attributes, name) != 0;
}

float FloatAttribute(const nlohmann::json& attributes, const std::string& name)
{
    constexpr int FLOAT = 1;
    const nlohmann::json value = AttributeOfType(attributes, name, FLOAT).value("f", nlohmann::json(0));
    return value.is_string() ? std::strtof(value.get<std::string>().c_str(), nullptr) : value.get<float>();
}

ge::AscendString StringAttribute(const nlohmann::json& attributes, const std::string& name)
{
    constexpr int STRING = 3;
    return AttributeOfType(attributes, name, STRING).value("s", std::string()).c_str();
}

// One number serves as a list, as an axis does for a list of axes.
std::vector<int64_t> ListIntAttribute(const nlohmann::json& attributes, const std::string& name)
{
    constexpr int INT = 2;
    constexpr int INTS = 7;
    if (attributes.count(name) != 0 && attributes.at(name).value("type", INTS) == INT) {
        return {IntAttribute(attributes, name)};
    }
    return AttributeOfType(attributes, name, INTS).value("ints", std::vector<int64_t>());
}

std::vector<bool> ListBoolAttribute(const nlohmann::json& attributes, const std::string& name)
{
    const std::vector<int64_t> values = ListIntAttribute(attributes, name);
    return std::vector<bool>(values.begin(), values.end());
}

std::vector<float> ListFloatAttribute(const nlohmann::json& attributes, const std::string& name)
{
    constexpr int FLOATS = 6;
    return AttributeOfType(attributes, name, FLOATS).value("floats", std::vector<float>());
}
