// An operator that prints each attribute that is set on it.
#pragma once
#include <iostream>
#include <string>
#include <vector>
#include "graph/types.h"

namespace ge {
struct AscendString {
    AscendString(const char* characters = "") : text(characters) {}
    const char* GetString() const { return text.c_str(); }
    std::string text;
};

struct Operator {
    std::string json; // the node's attributes, as CANN's ONNX parser hands them over
    graphStatus GetAttr(const char*, AscendString& value) const
    {
        value = json.c_str();
        return json.empty() ? GRAPH_FAILED : GRAPH_SUCCESS;
    }
    void SetAttr(const char* name, int64_t value) { std::cout << name << "=int:" << value << " "; }
    void SetAttr(const char* name, float value) { std::cout << name << "=float:" << value << " "; }
    void SetAttr(const char* name, bool value) { std::cout << name << "=bool:" << value << " "; }
    void SetAttr(const char* name, const AscendString& value) { std::cout << name << "=str:" << value.text << " "; }
    void SetAttr(const char* name, const std::vector<int64_t>& values)
    {
        for (const int64_t value : values) {
            SetAttr(name, value);
        }
    }
};
} // namespace ge
