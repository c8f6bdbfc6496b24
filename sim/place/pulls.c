#include "sim/place/pulls.h"

#include <math.h>
#include <stdlib.h>

#include "cmodel/util/alloc.h"

// Late paths add this much to the wires' weights in all, and an update goes this part of the way.
static const float TIMING_SHARE = 0.4F, TIMING_PACE = 0.08F;

static bool joins_pieces(const ws_floor_t *f, const ws_wire_t *wire) {
  return f->members[wire->from].piece != f->members[wire->to].piece;
}

// The loads of one net share most of its route.
static float weight_of(const ws_wire_t *wire) { return 1 / sqrtf((float)wire->loads); }

void ws_pulls_init(ws_pulls_t *p, ws_floor_t *f) {
  const ws_netlist_t *n = f->netlist;
  *p = (ws_pulls_t){.floor = f,
                    .first = ws_alloc(f->piece_count + 1, sizeof *p->first),
                    .lateness = ws_alloc(n->wire_count, sizeof *p->lateness)};
  ws_timing_init(&p->timing, n);
  for (const ws_wire_t *w = n->wires; w < n->wires + n->wire_count; w++) {
    p->first[f->members[w->from].piece + 1] += joins_pieces(f, w);
    p->first[f->members[w->to].piece + 1] += joins_pieces(f, w);
  }
  for (uint32_t i = 0; i < f->piece_count; i++) p->first[i + 1] += p->first[i];
  p->all = ws_alloc(p->first[f->piece_count], sizeof *p->all);
}

void ws_pulls_update(ws_pulls_t *p, float sharpness) {
  const ws_floor_t *f = p->floor;
  const ws_netlist_t *n = f->netlist;
  ws_floor_publish(f);
  p->longest = ws_timing_update(&p->timing, sharpness);
  float *urgency = p->timing.urgency;
  double weights = 0, urgencies = 1e-9;
  for (uint32_t i = 0; i < n->wire_count; i++) {
    // Unless it is tempered, a wire that hundreds of paths share cannot move at all.
    urgency[i] = joins_pieces(f, &n->wires[i]) ? powf(urgency[i], 0.7F) : 0;
    urgencies += urgency[i];
    weights += weight_of(&n->wires[i]);
  }
  float scale = TIMING_SHARE * (float)(weights / urgencies);
  uint32_t *filled = ws_alloc(f->piece_count, sizeof *filled);
  for (uint32_t i = 0; i < n->wire_count; i++) {
    if (!joins_pieces(f, &n->wires[i])) continue;
    p->lateness[i] += TIMING_PACE * (scale * urgency[i] - p->lateness[i]);
    float weight = weight_of(&n->wires[i]) + p->lateness[i];
    ws_member_t ends[] = {f->members[n->wires[i].from], f->members[n->wires[i].to]};
    for (int e = 0; e < 2; e++)
      p->all[p->first[ends[e].piece] + filled[ends[e].piece]++] =
          (ws_pull_t){ends[!e].piece, ends[e].column - ends[!e].column, weight};
  }
  free(filled);
}

void ws_pulls_report(const ws_pulls_t *p, const char *stage, FILE *log) {
  const ws_netlist_t *n = p->floor->netlist;
  double length = 0;
  for (const ws_wire_t *w = n->wires; w < n->wires + n->wire_count; w++) {
    ws_site_t from = n->cells[w->from].site, to = n->cells[w->to].site;
    length += weight_of(w) * (float)(abs(from.x - to.x) + abs(from.y - to.y));
  }
  fprintf(log, "%s: %.0f tiles of wire; the longest path takes about %.1f ns\n", stage, length,
          p->longest);
  fflush(log);
}
