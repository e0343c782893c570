// The bounds-checked C functions of securec.h.
#pragma once
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>

using errno_t = int;
constexpr errno_t EOK = 0;

inline errno_t memset_s(void* to, size_t room, int byte, size_t count)
{
    if (!to || count > room) return ERANGE;
    memset(to, byte, count);
    return EOK;
}
inline errno_t memcpy_s(void* to, size_t room, const void* from, size_t count)
{
    if (!to || !from || count > room) return ERANGE;
    memmove(to, from, count);
    return EOK;
}
inline errno_t memmove_s(void* to, size_t room, const void* from, size_t count)
{
    return memcpy_s(to, room, from, count);
}
inline errno_t strcpy_s(char* to, size_t room, const char* from) { return memcpy_s(to, room, from, strlen(from) + 1); }
inline errno_t strcat_s(char* to, size_t room, const char* from)
{
    return strcpy_s(to + strlen(to), room - strlen(to), from);
}

template <typename... Values>
int sprintf_s(char* to, size_t room, const char* format, Values... values)
{
    int length = snprintf(to, room, format, values...);
    return size_t(length) < room ? length : -1;
}
inline int vsnprintf_s(char* to, size_t room, size_t count, const char* format, va_list values)
{
    const size_t most = count < room ? count + 1 : room;
    int length = vsnprintf(to, most, format, values);
    return size_t(length) < most ? length : -1;
}
template <typename... Values>
int snprintf_s(char* to, size_t room, size_t count, const char* format, Values... values)
{
    return sprintf_s(to, count < room ? count + 1 : room, format, values...);
}
