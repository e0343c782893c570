// Shapes, strides and coordinates as nested tuples, and the layout that maps a coordinate to an offset.
#pragma once
#include "opsmith/basic/elementwise.h"

namespace AscendC {

#define OPSMITH_TUPLE_KIND(Name)                               \
    template <typename... Items>                               \
    using Name = Std::tuple<Items...>;                         \
    template <typename... Items>                               \
    constexpr Name<Items...> Make##Name(const Items&... items) \
    {                                                          \
        return {items...};                                     \
    }
OPSMITH_TUPLE_KIND(Shape)
OPSMITH_TUPLE_KIND(Stride)
OPSMITH_TUPLE_KIND(Coord)

}  // namespace AscendC

namespace opsmith {

template <typename T>
constexpr bool isTuple = AscendC::Std::is_tuple_v<T>;
template <typename T>
constexpr bool isEmptyTuple = std::is_same_v<T, AscendC::Std::tuple<>>;

template <typename Sizes>
constexpr int64_t elementsIn(const Sizes& shape)
{
    if constexpr (isEmptyTuple<Sizes>) {
        return 1;
    } else if constexpr (isTuple<Sizes>) {
        return elementsIn(shape.first) * elementsIn(shape.rest);
    } else {
        return shape;
    }
}

// The largest size times its stride.
template <typename Sizes, typename Steps>
constexpr int64_t extentOf(const Sizes& shape, const Steps& stride)
{
    if constexpr (isEmptyTuple<Sizes>) {
        return 0;
    } else if constexpr (isTuple<Sizes>) {
        return AscendC::Std::max(extentOf(shape.first, stride.first), extentOf(shape.rest, stride.rest));
    } else {
        return shape * stride;
    }
}

}  // namespace opsmith

namespace AscendC {

// One number for several axes is split among them, and the first axis runs fastest.
template <typename Place, typename Sizes, typename Steps>
constexpr int64_t Crd2Idx(const Place& place, const Sizes& shape, const Steps& stride)
{
    if constexpr (opsmith::isEmptyTuple<Sizes>) {
        return 0;
    } else if constexpr (opsmith::isTuple<Place>) {
        return Crd2Idx(place.first, shape.first, stride.first) + Crd2Idx(place.rest, shape.rest, stride.rest);
    } else if constexpr (!opsmith::isTuple<Sizes>) {
        return place * stride;
    } else if constexpr (Std::tuple_size_v<Sizes> == 1) {
        return Crd2Idx(place, shape.first, stride.first);
    } else {
        const int64_t inner = opsmith::elementsIn(shape.first);
        return Crd2Idx(place % inner, shape.first, stride.first) + Crd2Idx(place / inner, shape.rest, stride.rest);
    }
}

template <typename Sizes, typename Steps>
class Layout {
public:
    constexpr Layout(const Sizes& shape = {}, const Steps& stride = {}) : shape(shape), stride(stride) {}
    constexpr const Sizes& GetShape() const { return shape; }
    constexpr const Steps& GetStride() const { return stride; }
    constexpr uint32_t GetSize() const { return opsmith::extentOf(shape, stride); }
    template <typename Place>
    constexpr int64_t operator()(const Place& place) const
    {
        return Crd2Idx(place, shape, stride);
    }

private:
    Sizes shape;
    Steps stride;
};
template <typename Sizes, typename Steps>
constexpr Layout<Sizes, Steps> MakeLayout(const Sizes& shape, const Steps& stride)
{
    return {shape, stride};
}
template <typename Place, typename Sizes, typename Steps>
constexpr int64_t Crd2Idx(const Place& place, const Layout<Sizes, Steps>& layout)
{
    return layout(place);
}

template <typename T, TPosition position = TPosition::GM, typename LayoutType = Layout<Shape<>, Stride<>>>
class TensorTrait {
public:
    using LiteType = T;
    using LiteLayoutType = LayoutType;
    static constexpr TPosition tPos = position;

    constexpr TensorTrait(const LayoutType& layout = {}) : layout(layout) {}
    constexpr const LayoutType& GetLayout() const { return layout; }
    constexpr void SetLayout(const LayoutType& other) { layout = other; }
    constexpr const auto& GetShape() const { return layout.GetShape(); }
    constexpr const auto& GetStride() const { return layout.GetStride(); }

private:
    LayoutType layout;
};
template <typename T, TPosition position, typename LayoutType>
constexpr TensorTrait<T, position, LayoutType> MakeTensorTrait(const LayoutType& layout)
{
    return layout;
}

#define OPSMITH_IS_INSTANCE(name, parameters, ...) \
    template <typename>                            \
    struct name : Std::false_type {};              \
    template <OPSMITH_UNWRAP parameters>           \
    struct name<__VA_ARGS__> : Std::true_type {};  \
    template <typename T>                          \
    constexpr bool name##_v = name<T>::value;
OPSMITH_IS_INSTANCE(is_layout, (typename Sizes, typename Steps), Layout<Sizes, Steps>)
OPSMITH_IS_INSTANCE(is_tensorTrait, (typename T, TPosition position, typename L), TensorTrait<T, position, L>)

}  // namespace AscendC
