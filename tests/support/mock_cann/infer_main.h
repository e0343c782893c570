// Reads one call a line, and prints each output's dtype and shape as JSON, or null for a refusal.
#include <iostream>

static int64_t Number()
{
    int64_t number = 0;
    std::cin >> number;
    return number;
}

static gert::List Numbers()
{
    gert::List list(Number());
    for (int64_t& member : list) {
        member = Number();
    }
    return list;
}

int main()
{
    for (std::string op; std::cin >> op;) {
        gert::Context context;
        context.inputs.resize(Number());
        for (auto& port : context.inputs) {
            for (int64_t left = Number(); left > 0; --left) {
                port.push_back({{Numbers()}, static_cast<ge::DataType>(Number()), Numbers()});
            }
        }
        for (int64_t left = Number(); left > 0; --left) {
            context.attrs.lists.push_back({Numbers()});
        }
        for (const size_t count : Numbers()) {
            context.ports.push_back({context.outputs.size(), count});
            context.outputs.resize(context.outputs.size() + count);
        }
        if (gert::registry.at(op).dtypes(&context) != 0 || gert::registry.at(op).shapes(&context) != 0) {
            std::cout << "null\n";
            continue;
        }
        for (const gert::Tensor& output : context.outputs) {
            std::cout << (&output == context.outputs.data() ? "[[" : ",[") << output.dtype;
            for (const int64_t size : output.shape.dims) {
                std::cout << "," << size;
            }
            std::cout << "]";
        }
        std::cout << "]\n";
    }
}
