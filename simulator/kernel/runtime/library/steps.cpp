#include "steps.h"

#include <string.h>

#include <map>
#include <string>

namespace opsmith::library {
namespace {

constexpr int USUAL_STEPS = 4;

constexpr struct {
    int steps;
    const char* calls;
} STEPS[] = {
    {1, " Broadcast BroadCast Floor Ceil Round Rint Trunc ClampMax ClampMin Fma Where Arange Pad UnPad Transpose "},
    {2, " Frac Clamp Log Log2 Log10 Axpy ReGlu IsNan IsInf IsFinite Sum Mean Select DropOut "},
    {6, " Sigmoid Silu Swish Sinh Cosh Sign Fmod RmsNorm Normalize WelfordUpdate SimpleSoftMax "},
    {8, " SwiGLU Tanh FasterGelu LayerNorm GroupNorm BatchNorm DeepNorm SoftMax LogSoftMax CumSum "},
    {12, " Gelu GeGLU FasterGeluV2 SoftmaxFlash SoftmaxFlashV2 SoftmaxFlashV3 LayerNormGrad Asinh Acosh Atanh "},
    {24, " Sin Cos Tan Erf Asin Acos Atan Power Hypot "},
    {48, " SinCos Erfc Lgamma Digamma TopK PhiloxRandom "},
};

}  // namespace

int stepsOf(const char* call)
{
    static std::map<const char*, int> known;
    auto [entry, isNew] = known.try_emplace(call, USUAL_STEPS);
    for (const auto& [steps, calls] : STEPS) {
        if (isNew && strstr(calls, (" " + std::string(call) + " ").c_str())) entry->second = steps;
    }
    return entry->second;
}

}  // namespace opsmith::library
