// FIELDS(link, a, b, ...) of probes.def, for whoever defines PROBE.
#ifndef WS_TB_FIELDS_H
#define WS_TB_FIELDS_H

// clang-format off
#define F1(link, field) PROBE(link.field)
#define F2(link, field, ...) F1(link, field), F1(link, __VA_ARGS__)
#define F3(link, field, ...) F1(link, field), F2(link, __VA_ARGS__)
#define F4(link, field, ...) F1(link, field), F3(link, __VA_ARGS__)
#define F5(link, field, ...) F1(link, field), F4(link, __VA_ARGS__)
#define F6(link, field, ...) F1(link, field), F5(link, __VA_ARGS__)
#define F7(link, field, ...) F1(link, field), F6(link, __VA_ARGS__)
#define F8(link, field, ...) F1(link, field), F7(link, __VA_ARGS__)
#define F9(link, field, ...) F1(link, field), F8(link, __VA_ARGS__)
#define F10(link, field, ...) F1(link, field), F9(link, __VA_ARGS__)
#define F11(link, field, ...) F1(link, field), F10(link, __VA_ARGS__)
#define F12(link, field, ...) F1(link, field), F11(link, __VA_ARGS__)
#define F13(link, field, ...) F1(link, field), F12(link, __VA_ARGS__)
#define F14(link, field, ...) F1(link, field), F13(link, __VA_ARGS__)
#define F15(link, field, ...) F1(link, field), F14(link, __VA_ARGS__)
#define F16(link, field, ...) F1(link, field), F15(link, __VA_ARGS__)
#define SEVENTEENTH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, chosen, ...) chosen
#define FIELDS(link, ...) \
  (SEVENTEENTH(__VA_ARGS__, F16, F15, F14, F13, F12, F11, F10, F9, F8, F7, F6, F5, F4, F3, F2, F1, ) \
     (link, __VA_ARGS__))
// clang-format on

#endif
