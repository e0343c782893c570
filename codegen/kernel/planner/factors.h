// The factors of a product. Each has the result's axes and then the depth's, so the two broadcast together.

View WithUnitAxes(const View& view, const Dims& axes) { return WithShape(view, Expanded(view.shape, axes)); }

Dims LeftShape(const Dims& a, const Dims& b) { return a.size() > 1 && b.size() > 1 ? Expanded(a, {-2}) : a; }

Dims RightShape(const Dims& a, const Dims& b)
{
    return b.size() == 1 ? b : a.size() == 1 ? Swapped(b, -2, -1) : Expanded(Swapped(b, -2, -1), {-3});
}

View AsRight(const View& b, const Dims& shape)
{
    return WithShape(b.shape.size() == 1 ? b : Permuted(b, Swapped(Range(0, Count(b.shape)), -2, -1)), shape);
}
