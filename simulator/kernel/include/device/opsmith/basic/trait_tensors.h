// Tensors that carry a layout in their type. Libraries keep their tiles so, and give plain tensors to the calls.
#pragma once
#include "opsmith/basic/layout.h"

namespace opsmith {

// It hides a tensor's place from the calls, which would take the trait for a dtype.
struct NoPlace {
    template <typename T>
    operator T() const
    {
        static_assert(!sizeof(T), "not modelled: a call on a tensor with a TensorTrait");
    }
};

template <typename Trait>
class WithTrait {
public:
    Trait& GetTensorTrait() { return trait; }
    const Trait& GetTensorTrait() const { return trait; }
    void SetTensorTrait(const Trait& other) { trait = other; }
    const auto& GetLayout() const { return trait.GetLayout(); }
    const auto& GetShape() const { return trait.GetShape(); }
    const auto& GetStride() const { return trait.GetStride(); }

private:
    Trait trait;
};

}  // namespace opsmith

namespace AscendC {

template <typename T, TPosition position, typename L>
struct PrimTypeOf<TensorTrait<T, position, L>> {
    using type = T;
};

#define OPSMITH_TRAIT_TENSOR(Tensor, place)                                                               \
    static constexpr opsmith::NoPlace place = {};                                                         \
    Tensor() = default;                                                                                   \
    Tensor operator[](uint64_t offset) const                                                              \
    {                                                                                                     \
        Tensor rest = *this;                                                                              \
        static_cast<AscendC::Tensor<T>&>(rest) = AscendC::Tensor<T>::operator[](offset);                  \
        return rest;                                                                                      \
    }                                                                                                     \
    template <typename U>                                                                                 \
    Tensor<U> ReinterpretCast() const                                                                     \
    {                                                                                                     \
        Tensor<U> other;                                                                                  \
        static_cast<Tensor<PrimT<U>>&>(other) = AscendC::Tensor<T>::template ReinterpretCast<PrimT<U>>(); \
        return other;                                                                                     \
    }

template <typename T, TPosition position, typename L>
class LocalTensor<TensorTrait<T, position, L>> : public LocalTensor<T>,
                                                 public opsmith::WithTrait<TensorTrait<T, position, L>> {
public:
    OPSMITH_TRAIT_TENSOR(LocalTensor, view)
    LocalTensor(uint32_t address, OPSMITH_SITE) : LocalTensor(address, L(), site) {}
    LocalTensor(uint32_t address, const L& layout, OPSMITH_SITE)
        : LocalTensor<T>(position, address, layout.GetSize(), site)
    {
        this->SetTensorTrait(layout);
    }
};

template <typename T, TPosition position, typename L>
class GlobalTensor<TensorTrait<T, position, L>> : public GlobalTensor<T>,
                                                  public opsmith::WithTrait<TensorTrait<T, position, L>> {
public:
    OPSMITH_TRAIT_TENSOR(GlobalTensor, address)
};

}  // namespace AscendC
