// C's expressions, evaluated as they are parsed. Integers are computed in 64 bits.
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/runtime/debug/state.h"

enum { MOST_DEPTH = 100, MOST_ELEMENTS = 65536 };

typedef struct {
  const char *at;
  ws_scope_t *scope;
  int depth;
} parser_t;

static const ws_scalar_t int_type = {WS_SIGNED, 4}, long_type = {WS_SIGNED, 8},
                         address_type = {WS_UNSIGNED, 8}, double_type = {WS_REAL, 8};

// ---- Values ----

ws_value_t ws_value_of(ws_scalar_t type, uint64_t bits) {
  uint32_t unused = 64 - 8 * type.bytes;
  bits <<= unused;
  bits = type.kind == WS_SIGNED ? (uint64_t)((int64_t)bits >> unused) : bits >> unused;
  return (ws_value_t){type, .bits = bits};
}

static bool is_real(ws_value_t value) { return !value.is_pointer && value.type.kind == WS_REAL; }

double ws_value_real(ws_value_t value) {
  union {
    uint64_t bits;
    double wide;
    float narrow;
  } as = {value.bits};
  if (is_real(value)) return value.type.bytes == 8 ? as.wide : (double)as.narrow;
  return value.type.kind == WS_SIGNED ? (double)(int64_t)value.bits : (double)value.bits;
}

static ws_value_t real_value(ws_scalar_t type, double real) {
  ws_value_t value = {.type = type};
  float narrow = (float)real;
  memcpy(&value.bits, type.bytes == 8 ? (void *)&real : (void *)&narrow, type.bytes);
  return value;
}

static ws_value_t convert(ws_value_t value, ws_scalar_t type) {
  double real = ws_value_real(value);
  if (type.kind == WS_REAL) return real_value(type, real);
  if (!is_real(value)) return ws_value_of(type, value.bits);
  return ws_value_of(type, real > -0x1p63 && real < 0x1p63 ? (uint64_t)(int64_t)real : 0);
}

static bool dereference(parser_t *p, ws_value_t *value, uint64_t index) {
  if (is_real(*value)) return ws_reject("a float is not an address");
  ws_scalar_t type = value->is_pointer ? value->type : int_type;
  return ws_peek(value->bits + index * type.bytes, type, p->scope, value);
}

// ---- Words ----

static bool take(parser_t *p, const char *token) {
  p->at += strspn(p->at, WS_BLANKS);
  if (!ws_starts_with(p->at, token)) return false;
  p->at += strlen(token);
  return true;
}

static bool expected(parser_t *p, const char *what) {
  take(p, "");
  return *p->at ? ws_reject("expected %s at \"%.40s\"; see `help expressions`", what, p->at)
                : ws_reject("expected %s at the end; see `help expressions`", what);
}

static ws_text_t peek_name(parser_t *p) {
  take(p, "");
  size_t length = *p->at == '$';
  while (isalnum((unsigned char)p->at[length]) || (p->at[length] && strchr("_.", p->at[length])))
    length++;
  return (ws_text_t){p->at, length};
}

// Takes the words of a type, as in "unsigned char". False if there are none.
static bool take_type(parser_t *p, ws_scalar_t *type) {
  static const struct {
    const char *name;
    ws_scalar_t type;
  } types[] = {
      {"char", {WS_SIGNED, 1}},       {"short", {WS_SIGNED, 2}},     {"long", {WS_SIGNED, 8}},
      {"float", {WS_REAL, 4}},        {"double", {WS_REAL, 8}},      {"size_t", {WS_UNSIGNED, 8}},
      {"int8_t", {WS_SIGNED, 1}},     {"int16_t", {WS_SIGNED, 2}},   {"int32_t", {WS_SIGNED, 4}},
      {"int64_t", {WS_SIGNED, 8}},    {"uint8_t", {WS_UNSIGNED, 1}}, {"uint16_t", {WS_UNSIGNED, 2}},
      {"uint32_t", {WS_UNSIGNED, 4}}, {"uint64_t", {WS_UNSIGNED, 8}}};
  bool any = false, is_unsigned = false;
  for (*type = int_type;; any = true) {
    ws_text_t word = peek_name(p);
    size_t i = 0;
    while (i < WS_COUNT_OF(types) && !ws_text_is(word, types[i].name)) i++;
    if (i < WS_COUNT_OF(types))
      *type = types[i].type;
    else if (ws_text_is(word, "unsigned"))
      is_unsigned = true;
    else if (!ws_text_is(word, "int") && !ws_text_is(word, "const"))
      break;
    p->at += word.length;
  }
  if (is_unsigned) type->kind = WS_UNSIGNED;
  return any;
}

// ---- Operands ----

static bool parse_from(parser_t *p, int level, ws_value_t *value);
static bool parse_unary(parser_t *p, ws_value_t *value);

// A fraction is read digit by digit, because the program may have chosen a locale.
static bool parse_number(parser_t *p, ws_text_t word, ws_value_t *value) {
  uint64_t whole, digits;
  p->at += word.length;
  if (ws_text_number(word, &whole)) {
    *value = ws_value_of(whole > INT64_MAX ? address_type : long_type, whole);
    return true;
  }
  bool single = word.start[word.length - 1] == 'f';
  ws_text_t fraction = {word.start, word.length - single};
  if (!ws_text_number(ws_text_split(&fraction, '.'), &whole) ||
      !memchr(word.start, '.', word.length) ||
      !ws_text_number(fraction.length ? fraction : ws_text("0"), &digits))
    return ws_reject("%.*s is not a number; write one as 12, 0xc or 1.5", WS_TEXT_ARG(word));
  double scale = 1;
  for (size_t i = 0; i < fraction.length; i++) scale *= 10;
  *value = real_value((ws_scalar_t){WS_REAL, single ? 4 : 8},
                      ((double)whole * scale + (double)digits) / scale);
  return true;
}

static bool parse_cast(parser_t *p, ws_scalar_t type, ws_value_t *value) {
  bool to_pointer = take(p, "*");
  if (!take(p, ")")) return expected(p, "a )");
  if (!parse_unary(p, value)) return false;
  *value = convert(*value, to_pointer ? address_type : type);
  value->type = type;
  value->is_pointer = to_pointer;
  return true;
}

static bool parse_operand(parser_t *p, ws_value_t *value) {
  ws_scalar_t type;
  ws_text_t word = peek_name(p);
  if (take(p, "(")) {
    if (take_type(p, &type)) return parse_cast(p, type, value);
    if (!parse_from(p, 0, value) || !(take(p, ")") || expected(p, "a )"))) return false;
  } else if (!word.length) {
    return expected(p, "a value");
  } else if (isdigit((unsigned char)*word.start)) {
    if (!parse_number(p, word, value)) return false;
  } else {
    p->at += word.length;
    if (!ws_look_up(word, p->scope, value)) return false;
  }
  for (ws_value_t index; take(p, "[");)
    if (!parse_from(p, 0, &index) || !(take(p, "]") || expected(p, "a ]")) ||
        !dereference(p, value, convert(index, long_type).bits))
      return false;
  return true;
}

static bool apply_unary(parser_t *p, char sign, ws_value_t *value) {
  switch (sign) {
  case '*': return dereference(p, value, 0);
  case '&':
    if (!value->in_memory) return ws_reject("only what is in memory has an address");
    *value = (ws_value_t){value->type, .is_pointer = true, .bits = value->address};
    return true;
  case '!': *value = ws_value_of(int_type, ws_value_real(*value) == 0); return true;
  case '~': *value = ws_value_of(long_type, ~convert(*value, long_type).bits); return true;
  default:
    *value = is_real(*value) ? real_value(value->type, -ws_value_real(*value))
                             : ws_value_of(long_type, -value->bits);
    return true;
  }
}

static bool parse_unary(parser_t *p, ws_value_t *value) {
  if (++p->depth > MOST_DEPTH) return ws_reject("the expression is nested too deeply");
  take(p, "");
  char sign = *p->at && strchr("*&!~-", *p->at) ? *p->at++ : '\0';
  bool good = sign ? parse_unary(p, value) && apply_unary(p, sign, value) : parse_operand(p, value);
  p->depth--;
  return good;
}

// ---- Operators ----

typedef enum {
  OR,
  AND,
  EQ,
  NE,
  SHL,
  SHR,
  LE,
  GE,
  LT,
  GT,
  BOR,
  XOR,
  BAND,
  ADD,
  SUB,
  MUL,
  DIV,
  REM
} operator_e;

// Those of two characters come before those that they start with.
static const struct {
  const char *token;
  int level;
} operators[] = {{"||", 0}, {"&&", 1}, {"==", 5}, {"!=", 5}, {"<<", 7}, {">>", 7},
                 {"<=", 6}, {">=", 6}, {"<", 6},  {">", 6},  {"|", 2},  {"^", 3},
                 {"&", 4},  {"+", 8},  {"-", 8},  {"*", 9},  {"/", 9},  {"%", 9}};

static bool is_comparison(operator_e op) {
  return operators[op].level == 5 || operators[op].level == 6;
}

static ws_value_t compare(operator_e op, bool less, bool equal, bool greater) {
  return ws_value_of(int_type, op == NE ? !equal
                                        : (less && (op == LT || op == LE)) ||
                                              (greater && (op == GT || op == GE)) ||
                                              (equal && (op == EQ || op == LE || op == GE)));
}

static bool apply_to_reals(operator_e op, ws_value_t *left, ws_value_t right) {
  double a = ws_value_real(*left), b = ws_value_real(right);
  bool wide =
      (is_real(*left) && left->type.bytes == 8) || (is_real(right) && right.type.bytes == 8);
  if (is_comparison(op))
    *left = compare(op, a<b, a == b, a> b);
  else if (op >= ADD && op <= DIV)
    *left = real_value(wide ? double_type : (ws_scalar_t){WS_REAL, 4}, op == ADD   ? a + b
                                                                       : op == SUB ? a - b
                                                                       : op == MUL ? a * b
                                                                                   : a / b);
  else
    return ws_reject("%s needs integers", operators[op].token);
  return true;
}

static uint64_t compute(operator_e op, uint64_t a, uint64_t b, bool is_signed) {
  switch (op) {
  case SHL: return a << b % 64;
  case SHR: return is_signed ? (uint64_t)((int64_t)a >> b % 64) : a >> b % 64;
  case BOR: return a | b;
  case XOR: return a ^ b;
  case BAND: return a & b;
  case ADD: return a + b;
  case SUB: return a - b;
  case MUL: return a * b;
  default: break;
  }
  uint64_t quotient = !b                 ? 0
                      : !is_signed       ? a / b
                      : (int64_t)b == -1 ? -a
                                         : (uint64_t)((int64_t)a / (int64_t)b);
  return op == DIV ? quotient : a - quotient * b;
}

static bool is_address(ws_value_t value) {
  return value.is_pointer || (value.type.kind == WS_UNSIGNED && value.type.bytes == 8);
}

static bool apply(const parser_t *p, operator_e op, ws_value_t *left, ws_value_t right) {
  if (is_real(*left) || is_real(right)) return apply_to_reals(op, left, right);
  uint64_t a = left->bits, b = right.bits,
           flip = is_address(*left) || is_address(right) ? 0 : UINT64_C(1) << 63;
  if ((op == DIV || op == REM) && !b && !p->scope->dry) return ws_reject("division by zero");
  if (is_comparison(op))
    *left = compare(op, (a ^ flip) < (b ^ flip), a == b, (a ^ flip) > (b ^ flip));
  else if (left->is_pointer && !right.is_pointer && (op == ADD || op == SUB))
    *left = (ws_value_t){left->type, true, .bits = compute(op, a, b * left->type.bytes, false)};
  else
    *left = ws_value_of(flip ? long_type : address_type, compute(op, a, b, flip));
  return true;
}

// The right side of && and || is only checked if the left decides.
static bool parse_logical(parser_t *p, operator_e op, ws_value_t *value) {
  bool decided = (ws_value_real(*value) != 0) == (op == OR), was_dry = p->scope->dry;
  p->scope->dry |= decided;
  bool good = parse_from(p, operators[op].level + 1, value);
  p->scope->dry = was_dry;
  if (good) *value = ws_value_of(int_type, decided ? op == OR : ws_value_real(*value) != 0);
  return good;
}

// Takes the operators of this level and above.
static bool parse_from(parser_t *p, int level, ws_value_t *value) {
  for (bool good = parse_unary(p, value); good;) {
    operator_e op = OR;
    take(p, "");
    while (op <= REM && !ws_starts_with(p->at, operators[op].token)) op++;
    if (op > REM || operators[op].level < level) return true;
    take(p, operators[op].token);
    ws_value_t right;
    good = op <= AND ? parse_logical(p, op, value)
                     : parse_from(p, operators[op].level + 1, &right) && apply(p, op, value, right);
  }
  return false;
}

bool ws_evaluate(const char *text, ws_scope_t *scope, ws_value_t *value, uint32_t *count) {
  parser_t p = {text, scope, 0};
  ws_value_t elements = ws_value_of(long_type, 1);
  if (!parse_from(&p, 0, value)) return false;
  if (count && take(&p, "@")) {
    if (!parse_from(&p, 0, &elements)) return false;
    if (!value->in_memory)
      return ws_reject("what comes before @ must be in memory, as in *$arg0@8");
    if (!scope->dry && (is_real(elements) || elements.bits - 1 >= MOST_ELEMENTS))
      return ws_reject("what comes after @ must be from 1 to %d", MOST_ELEMENTS);
  }
  if (count) *count = (uint32_t)elements.bits;
  take(&p, "");
  if (*p.at == '=') return ws_reject("the debugger changes nothing; == compares");
  return !*p.at || expected(&p, "an operator");
}

bool ws_evaluate_number(const char *text, uint64_t least, uint64_t most, uint64_t *number) {
  if (!*text) return true;
  ws_warp_t warp;
  ws_scope_t scope = {ws_focus(&warp) ? &warp : NULL, .lane = ws_debug.lane};
  ws_value_t value;
  if (!ws_evaluate(text, &scope, &value, NULL)) return false;
  if (!is_real(value) && value.bits >= least && value.bits <= most) {
    *number = value.bits;
    return true;
  }
  if (most >= INT64_MAX)
    return ws_reject("%s: give a whole number, %" PRIu64 " or more", text, least);
  return ws_reject("%s: give a whole number from %" PRIu64 " to %" PRIu64, text, least, most);
}
