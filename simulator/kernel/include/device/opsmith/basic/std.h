// AscendC::Std, the part of the standard library that a kernel may use.
#pragma once
#include <utility>

#include "opsmith/basic/types.h"

namespace AscendC::Std {

using std::add_const, std::add_const_t, std::add_cv, std::add_cv_t, std::add_pointer, std::add_pointer_t;
using std::add_lvalue_reference, std::add_lvalue_reference_t, std::add_rvalue_reference, std::add_rvalue_reference_t;
using std::add_volatile, std::add_volatile_t, std::decay, std::decay_t, std::declval, std::forward, std::move;
using std::bool_constant, std::conditional, std::conditional_t, std::enable_if, std::enable_if_t, std::false_type;
using std::index_sequence, std::integral_constant, std::make_index_sequence, std::true_type;
using std::is_array, std::is_array_v, std::is_class, std::is_class_v, std::is_function, std::is_function_v;
using std::is_base_of, std::is_base_of_v, std::is_const, std::is_const_v, std::is_convertible, std::is_convertible_v;
using std::is_integral, std::is_integral_v, std::is_pointer, std::is_pointer_v, std::is_reference, std::is_reference_v;
using std::is_lvalue_reference, std::is_lvalue_reference_v, std::is_rvalue_reference, std::is_rvalue_reference_v;
using std::is_same, std::is_same_v, std::is_signed, std::is_signed_v, std::is_unsigned, std::is_unsigned_v;
using std::is_union, std::is_union_v, std::is_void, std::is_void_v;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t, std::remove_extent,
    std::remove_extent_t;
using std::remove_pointer, std::remove_pointer_t, std::remove_reference, std::remove_reference_t;
using std::remove_volatile, std::remove_volatile_t;

template <typename T>
struct remove_cvref : remove_cv<remove_reference_t<T>> {};
template <typename T>
using remove_cvref_t = typename remove_cvref<T>::type;
template <typename T>
struct is_floating_point : bool_constant<SupportType<remove_cv_t<T>, half, float, double>()> {};
template <typename T>
constexpr bool is_floating_point_v = is_floating_point<T>::value;
template <typename T, typename... Choices>
constexpr bool is_one_of_v = SupportType<T, Choices...>();
template <typename T, typename U>
using IsSame = bool_constant<is_same_v<T, U>>;
template <size_t value>
using Int = integral_constant<size_t, value>;

template <typename T, typename U>
constexpr auto min(const T a, const U b)
{
    return a < b ? a : b;
}
template <typename T, typename U>
constexpr auto max(const T a, const U b)
{
    return a > b ? a : b;
}
template <typename T>
T abs(const T value)
{
    return value < 0 ? -value : value;
}
template <typename T>
T sqrt(const T value)
{
    return __builtin_sqrt(value);
}

template <typename... Items>
class tuple {};

template <typename First, typename... Rest>
class tuple<First, Rest...> {
public:
    constexpr tuple() : first(), rest() {}
    constexpr tuple(const First& first, const Rest&... rest) : first(first), rest(rest...) {}
    template <typename... Others>
    constexpr tuple& operator=(const tuple<Others...>& other)
    {
        first = other.first;
        rest = other.rest;
        return *this;
    }

    First first;
    tuple<Rest...> rest;
};

template <typename T>
struct tuple_size;
template <typename... Items>
struct tuple_size<tuple<Items...>> : Int<sizeof...(Items)> {};
template <typename T>
struct tuple_size<const T> : tuple_size<T> {};
template <typename T>
constexpr size_t tuple_size_v = tuple_size<T>::value;

template <size_t index, typename T>
struct tuple_element;
template <size_t index, typename First, typename... Rest>
struct tuple_element<index, tuple<First, Rest...>> : tuple_element<index - 1, tuple<Rest...>> {};
template <typename First, typename... Rest>
struct tuple_element<0, tuple<First, Rest...>> {
    using type = First;
};
template <size_t index, typename T>
struct tuple_element<index, const T> : add_const<typename tuple_element<index, T>::type> {};

template <typename T>
struct is_tuple : false_type {};
template <typename... Items>
struct is_tuple<tuple<Items...>> : true_type {};
template <typename T>
constexpr bool is_tuple_v = is_tuple<remove_cvref_t<T>>::value;

template <size_t index, typename Tuple, typename = enable_if_t<is_tuple_v<Tuple>>>
constexpr auto& get(Tuple&& items)
{
    if constexpr (index == 0) {
        return items.first;
    } else {
        return get<index - 1>(items.rest);
    }
}
template <typename... Items>
constexpr tuple<decay_t<Items>...> make_tuple(Items&&... items)
{
    return {items...};
}
template <typename... Items>
constexpr tuple<Items&...> tie(Items&... items)
{
    return {items...};
}
template <typename... Items>
constexpr tuple<Items&...> forward_as_tuple(Items&&... items)
{
    return {items...};
}

}  // namespace AscendC::Std
