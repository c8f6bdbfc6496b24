// A grammar, expanded at random. In its rules, $ and a letter stand for:
//
//   u w f d c   an expression: of 32 bits, of 64 bits, float, double, or a condition
//   U W F D     a variable of such a type          k   a constant          n   a digit
//   p           a pointer to 8 words               h   a function of the kernel
//   B           some statements                    i   this depth's loop counter
//   g           a goto                             j   a break or continue, if there is a loop
//
// Expressions have no side effects. Every loop counts, and every other way back, and every call,
// uses up `fuel`. Variables are declared at the top, so a goto may lead anywhere.
#include "tb/random/cuda.h"

#include <inttypes.h>

#include "tb/random/bits.h"

enum { MOST_FUNCTIONS = 3, LABELS = 3, BLOCK_DEPTH = 3, EXPRESSION_DEPTH = 3 };

static const char prelude[] =
    "#include <math.h>\n"
    "#include <stdio.h>\n"
    "#include <string.h>\n"
    "typedef unsigned u32;\n"
    "typedef unsigned long long u64;\n"
    "typedef long long s64;\n"
    "struct result { u32 hash; float f; u64 w; };\n"
    "#define BOTH static __host__ __device__\n"
    "#define PARAMETERS const u32 *in, u32 *p, u32 x, u64 y, float z, int depth\n"
    "template <class To, class From> BOTH To as(From a) { To b; memcpy(&b, &a, sizeof b); return "
    "b; }\n"
    "// The sign and payload of a NaN are not defined.\n"
    "BOTH u32 bits(float a) { return a != a ? 1 : as<u32>(a); }\n"
    "BOTH u64 bits(double a) { return a != a ? 1 : as<u64>(a); }\n"
    "template <class T> BOTH bool divides(T b) { return b != 0 && b != T(-1); }\n"
    "template <class T> BOTH T quot(T a, T b) { return divides(b) ? a / b : a; }\n"
    "template <class T> BOTH T rem(T a, T b) { return divides(b) ? a % b : a; }\n"
    "template <class T> BOTH T least(T a, T b) { return a < b ? a : b; }\n"
    "template <class T> BOTH int to_int(T a) { return fabs(a) < T(2e9) ? int(a) : 7; }\n"
    "template <class T> BOTH s64 to_s64(T a) { return fabs(a) < T(9e18) ? s64(a) : 7; }\n"
    "BOTH u32 rotate(u32 a, u32 n) { return a << (n & 31) | a >> (-n & 31); }\n"
    "#ifdef __CUDA_ARCH__\n"
    "BOTH u32 ones(u64 a) { return __popcll(a); }\n"
    "BOTH u32 zeros(u32 a) { return __clz(a); }\n"
    "#else\n"
    "BOTH u32 ones(u64 a) { return __builtin_popcountll(a); }\n"
    "BOTH u32 zeros(u32 a) { return a ? __builtin_clz(a) : 32; }\n"
    "#endif\n"
    "enum { BLOCKS = 2, THREADS = 40, WORDS = 20, INPUT = 256 };\n"
    "#define RUN(function, in, t, own, shared) { \\\n"
    "  for (int i = 0; i < 8; i++) own[i] = shared[i] = in[t + i]; \\\n"
    "  result r = function(in, t % 3 ? own : shared, t, u64(in[t]) << 32 | in[t + 9], "
    "as<float>(in[t + "
    "99]), 2); \\\n"
    "  for (int i = 0; i < 8; i++) own[8 + i] = shared[i]; \\\n"
    "  own[16] = r.hash, own[17] = bits(r.f), own[18] = r.w, own[19] = r.w >> 32; }\n"
    "#define KERNEL(name, f) __global__ void name(const u32 *in, u32 *out) { \\\n"
    "  __shared__ u32 rows[THREADS][8]; \\\n"
    "  u32 t = blockIdx.x * THREADS + threadIdx.x, *own = out + t * WORDS; \\\n"
    "  RUN(f, in, t, own, rows[threadIdx.x]) }\n"
    "static bool agree(u64 seed, void (*kernel)(const u32 *, u32 *), result (*f)(PARAMETERS), u32 "
    "*in, u32 *out) {\n"
    "  kernel<<<BLOCKS, THREADS>>>(in, out);\n"
    "  if (cudaDeviceSynchronize()) return printf(\"seed %llu: the kernel failed\\n\", seed), "
    "false;\n"
    "  for (u32 t = 0; t < BLOCKS * THREADS; t++) {\n"
    "    u32 own[WORDS], shared[8], *got = out + t * WORDS;\n"
    "    RUN(f, in, t, own, shared)\n"
    "    for (int i = 0; i < WORDS; i++)\n"
    "      if (got[i] != own[i])\n"
    "        return printf(\"seed %llu: word %d of thread %u is 0x%08x, but 0x%08x on the "
    "host\\n\", seed, i, t, got[i], own[i]), false;\n"
    "  }\n"
    "  return true;\n"
    "}\n";

static const char function_start[] =
    "  u32 u0 = x, u1 = in[x & 255], u2 = $k, u3 = p[x & 7], i0 = 0, i1 = 0, i2 = 0, i3 = 0;\n"
    "  u64 w0 = y, w1 = y * $k;\n"
    "  float f0 = z, f1 = int(u1) / 64.f;\n"
    "  f64 d0 = f64(u3) / 3, d1 = z;\n"
    "  u32 a[8] = {x, u1, $k, u3};\n"
    "  short b[8] = {short(u1), short(x)};\n"
    "  int fuel = 6;\n"
    "  result r;\n";

static const char function_end[] =
    "done:\n"
    "  u0 = ((u0 * 31 + u1) * 31 + u2) * 31 + u3 + a[u1 & 7] * 5 + b[u0 & 7];\n"
    "  return {u0 * 31 + bits(f1), f0, ((w0 * 31 + w1) * 31 + bits(d0)) * 31 + bits(d1)};\n";

// clang-format off
static const char *const words[] = {
    "($u + $u)", "($u - $u)", "($u * $u)", "($u & $u)", "($u | $u)", "($u ^ $u)", "(~$u)", "(-$u)",
    "($u * $k + $u)", "($u << ($u & 31))", "($u >> ($u & 31))", "u32(int($u) >> ($u & 31))",
    "($u << $n)", "($u >> 1$n & 255)", "rotate($u, $u)", "quot($u, $u)", "rem($u, $u)",
    "u32(quot<int>($u, $u))", "u32(rem<int>($u, $u))", "($u / 1$n)", "u32(int($u) % 1$n)",
    "least($u, $u)", "u32(least<int>($u, $u))", "ones($w)", "zeros($u)", "u32($w)",
    "u32($w >> 32)", "u32(u64($u) * $u >> 32)", "u32((signed char)($u))", "u32(short($u))",
    "u32((unsigned short)($u))", "u32($c)", "($c ? $u : $u)", "bits($f)", "u32(to_int($f))",
    "u32(to_int($d))", "in[$u & 255]", "p[$u & 7]", "a[$u & 7]", "u32(b[$u & 7])",
    "u32((signed char)((unsigned char *)$p)[$u & 31])", NULL};
static const char *const wide_words[] = {
    "($w + $w)", "($w - $w)", "($w * $w)", "($w ^ $w)", "($w & ~$w)", "($w << ($u & 63))",
    "($w >> ($u & 63))", "u64(s64($w) >> ($u & 63))", "($w >> 3$n)", "u64($u)", "u64(int($u))",
    "(u64($u) << 32 | $u)", "(u64($u) * $u + $w)", "u64(s64(int($u)) * int($u))", "quot($w, $w)",
    "u64(rem<s64>($w, $w))", "($w / 1$n)", "u64(least<s64>($w, $w))", "($c ? $w : $w)",
    "u64(bits($d))", "u64(to_s64($f))", "u64(to_s64($d))", NULL};
static const char *const floats[] = {
    "($f + $f)", "($f - $f)", "($f * $f)", "($f / $f)", "fmaf($f, $f, $f)", "(-$f)", "fabsf($f)",
    "sqrtf(fabsf($f))", "floorf($f)", "ceilf($f)", "rintf($f)", "truncf($f)",
    "(least($f, $f) + 0.f)", // nvcc may make it a min, which unlike < tells -0 from 0
    "float($u)", "float(int($u))", "float(s64($w))", "float($d)", "as<float>($u)",
    "($c ? $f : $f)", NULL};
static const char *const doubles[] = {
    "($d + $d)", "($d - $d)", "($d * $d)", "($d / $d)", "fma($d, $d, $d)", "(-$d)",
    "sqrt(fabs($d))", "floor($d)", "rint($d)", "f64($f)", "f64(int($u))", "f64($w)",
    "($c ? $d : $d)", NULL};
static const char *const conditions[] = {
    "($u < $u)", "(int($u) >= int($u))", "(($u & 3) == ($u & 3))", "(($u & 1$n) != 0)",
    "($w > $w)", "(s64($w) <= s64($w))", "($f < $f)", "(!($f >= $f))", "($d != $d)", "($d > $d)",
    "($c && $c)", "($c || $c)", "($c != $c)", NULL};

// What ends an expression.
static const char *const word_leaves[] = {"$U", "$U", "$U", "$k", "$nu", "i0", "x", NULL};
static const char *const wide_leaves[] = {"$W", "$W", "$W", "(u64($k) << 32 | $k)", NULL};
static const char *const float_leaves[] = {"$F", "$F", "$F", "$n.5f", "as<float>($k)", NULL};
static const char *const double_leaves[] = {"$D", "$D", "$D", "f64($n.1)", NULL};
static const char *const condition_leaves[] = {"($U < $U)", "(($U >> $n & 1) != 0)", NULL};
static const char *const pointers[] = {"p", "a", "($c ? p : a)", NULL};

static const char *const simple_statements[] = {
    "$U = $u;", "$U += $u;", "$U ^= $u;", "$W += $w;", "$F = $f;", "$D = $d;", "a[$u & 7] = $u;",
    "p[$u & 7] += $u;", "b[$u & 7] = $u;", "((unsigned char *)$p)[$u & 31] = $u;",
    "{ u32 old = u0; u0 = u1; u1 = u2; u2 = old; }", "if ($c) $g", "if ($c) $g", "if ($c) $j",
    "if ($c && $c && $c) return {$u, $f, $w};",
    "if (depth && fuel-- > 0) { r = $h(in, $p, $u, $w, $f, depth - 1); $U += r.hash; $F = r.f; $W ^= r.w; }",
    "if (depth && fuel-- > 0) { r = ($c ? $h : $h)(in, $p, $U, $W, $F, 0); $U += r.hash; }",
    NULL};
static const char *const branches[] = {
    "if ($c) {$B}", "if ($c) {$B} else {$B}",
    "switch ($u % 6) { case 0: $B break; case 1: case 4: $B case 2: $B break; default: $B}",
    "switch ($u & 15) { case 0: $U++; case 1: $U--; break; case 2: $B break; case 3: $g case 4: $U *= 3; case 5: $W++; break; case 7: $B}",
    NULL};
static const char *const loops[] = {
    "for ($i = 0; $i < ($u & 3); $i++) {$B}", "for ($i = 0; $i < 3; $i++) {$B}",
    "while ($c && fuel-- > 0) {$B}", "do {$B} while ($c && fuel-- > 0);",
    "switch ($u & 3) { do { case 0: $B case 1: $B case 2:; } while ($c && fuel-- > 0); }", NULL};
// clang-format on

typedef struct {
  FILE *out;
  uint64_t state, seed;
  uint32_t functions;
  uint32_t depth, loops, expression_depth; // what the text so far is nested in
  uint32_t labels;                         // that have been placed
  uint32_t statements_left;
} writer_t;

static void expand(writer_t *w, const char *rule);

static uint32_t below(writer_t *w, uint32_t bound) { return ws_random_below(&w->state, bound); }

static void expand_one_of(writer_t *w, const char *const *rules) {
  uint32_t count = 1;
  while (rules[count]) count++;
  expand(w, rules[below(w, count)]);
}

static void expression(writer_t *w, const char *const *rules, const char *const *leaves) {
  bool ends = below(w, EXPRESSION_DEPTH) < w->expression_depth;
  w->expression_depth++;
  expand_one_of(w, ends ? leaves : rules);
  w->expression_depth--;
}

static void new_line(const writer_t *w) { fprintf(w->out, "\n%*s", 2 + 2 * (int)w->depth, ""); }

static void statement(writer_t *w) {
  new_line(w);
  if (w->labels < LABELS && below(w, 6) == 0) fprintf(w->out, "label%u: ", w->labels++);
  uint32_t kind = w->depth < BLOCK_DEPTH && w->statements_left ? below(w, 6) : UINT32_MAX;
  w->statements_left -= w->statements_left > 0;
  w->loops += kind == 0;
  expand_one_of(w, kind == 0 ? loops : kind == 1 ? branches : simple_statements);
  w->loops -= kind == 0;
}

static void block(writer_t *w) {
  w->depth++;
  for (uint32_t count = 1 + below(w, 3); count; count--) statement(w);
  w->depth--;
  new_line(w);
}

static void jump(writer_t *w) {
  uint32_t label = below(w, LABELS + 1);
  if (label == LABELS)
    expand(w, "if ($c) goto done;");
  else
    fprintf(w->out, "%sgoto label%u;", label < w->labels ? "if (fuel-- > 0) " : "", label);
}

static void expand_letter(writer_t *w, char letter) {
  switch (letter) {
  case 'u': expression(w, words, word_leaves); break;
  case 'w': expression(w, wide_words, wide_leaves); break;
  case 'f': expression(w, floats, float_leaves); break;
  case 'd': expression(w, doubles, double_leaves); break;
  case 'c': expression(w, conditions, condition_leaves); break;
  case 'U': fprintf(w->out, "u%u", below(w, 4)); break;
  case 'W':
  case 'F':
  case 'D': fprintf(w->out, "%c%u", letter - 'A' + 'a', below(w, 2)); break;
  case 'k': fprintf(w->out, "0x%xu", ws_random_word(&w->state)); break;
  case 'n': fprintf(w->out, "%u", below(w, 10)); break;
  case 'p': expand_one_of(w, pointers); break;
  case 'h': fprintf(w->out, "f%" PRIu64 "_%u", w->seed, below(w, w->functions)); break;
  case 'B': block(w); break;
  case 'i': fprintf(w->out, "i%u", w->depth); break;
  case 'g': jump(w); break;
  default: expand(w, !w->loops ? "$U++;" : below(w, 2) ? "break;" : "continue;");
  }
}

static void expand(writer_t *w, const char *rule) {
  for (; *rule; rule++)
    if (*rule == '$')
      expand_letter(w, *++rule);
    else
      fputc(*rule, w->out);
}

static void function(writer_t *w, uint32_t index) {
  fprintf(w->out, "BOTH %sresult f%" PRIu64 "_%u(PARAMETERS) {\n",
          below(w, 3) ? "" : "__noinline__ ", w->seed, index);
  expand(w, function_start);
  w->labels = 0;
  w->statements_left = index ? 1 + below(w, 5) : 8 + below(w, 14);
  while (w->statements_left) statement(w);
  while (w->labels < LABELS) fprintf(w->out, "\nlabel%u: u0++;", w->labels++);
  fprintf(w->out, "\n%s}\n", function_end);
}

static void kernel(FILE *out, uint64_t seed) {
  writer_t w = {.out = out, .state = seed, .seed = seed};
  w.functions = 1 + below(&w, MOST_FUNCTIONS);
  fputc('\n', out);
  for (uint32_t i = 0; i < w.functions; i++)
    fprintf(out, "BOTH result f%" PRIu64 "_%u(PARAMETERS);\n", seed, i);
  for (uint32_t i = 0; i < w.functions; i++) function(&w, i);
  fprintf(out, "KERNEL(seed%" PRIu64 ", f%" PRIu64 "_0)\n", seed, seed);
}

void ws_random_cuda(FILE *out, uint64_t first_seed, uint64_t last_seed, bool with_doubles) {
  fprintf(out, "typedef %s f64;\n%s", with_doubles ? "double" : "float", prelude);
  for (uint64_t seed = first_seed; seed <= last_seed; seed++) kernel(out, seed);
  fputs("\nstatic const u32 input[INPUT] = {", out);
  uint64_t state = 0;
  for (int i = 0; i < 256; i++)
    fprintf(out, "%s0x%x,", i % 8 ? " " : "\n  ", ws_random_word(&state));
  fputs("};\n\n"
        "int main() {\n"
        "  u32 *in, *out, wrong = 0;\n"
        "  cudaDeviceSetLimit(cudaLimitStackSize, 16384);\n"
        "  cudaMallocManaged(&in, sizeof input);\n"
        "  cudaMallocManaged(&out, 4 * BLOCKS * THREADS * WORDS);\n"
        "  memcpy(in, input, sizeof input);\n",
        out);
  for (uint64_t seed = first_seed; seed <= last_seed; seed++)
    fprintf(out, "  wrong |= !agree(%" PRIu64 ", seed%" PRIu64 ", f%" PRIu64 "_0, in, out);\n",
            seed, seed, seed);
  fputs("  return wrong;\n}\n", out);
}
