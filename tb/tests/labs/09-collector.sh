# shellcheck shell=bash disable=SC2154
# Today's blocks, with the two rules edited into them.
for file in rtl/partition/ws_{bank_arbiter,collector}.sv cmodel/partition/ws_{bank_arbiter,collector}.c; do cp "$root/$file" "$file"; done
limit=$(number_after "fewer than" TASK.txt)
better='>' first=0
! grep -q "the fewest" TASK.txt || better='<'
! grep -q "the first slot" TASK.txt || first=1

# Only the best slot of each of the best entries goes on to the ring, which prefers the oldest.
replace_once rtl/partition/ws_bank_arbiter.sv "    ws_first_after #(.N(Reads)) u_first (.request_i(requests)," "
    read_mask_t finalists;
    always_comb begin
      finalists = requests;
      for (int e = 0; e < CollectorEntries; e++) begin
        for (int other = 0; other < CollectorEntries; other++) begin
          if (requests[other*Slots+:Slots] != '0 && 3'(\$countones(wanted_i[other])) $better 3'(\$countones(wanted_i[e])))
            finalists[e*Slots+:Slots] = '0;
        end
        for (int s = 0; s < Slots; s++) if ($first == 0 && requests[e*Slots+:Slots] >> (s + 1) != '0) finalists[e*Slots+s] = 1'b0;
      end
    end
    ws_first_after #(.N(Reads)) u_first (.request_i(finalists),"
replace_once rtl/partition/ws_collector.sv "  assign reads_rdy_o.ready = !used_q[next_q];" "
  logic [5:0] wanted;
  always_comb begin
    wanted = '0;
    for (int e = 0; e < CollectorEntries; e++) wanted += 6'(\$countones(wanted_q[e]));
  end
  assign reads_rdy_o.ready = !used_q[next_q] && wanted < $limit;"

replace_once cmodel/partition/ws_bank_arbiter.c "    if (!candidates) continue;" "    if (!candidates) continue;
    read_mask_t finalists = 0;
    for (int best = 0, at = 0; at < 64; at += WS_ENTRY_READS) {
      uint8_t slots = (uint8_t)(candidates >> at);
      int count = __builtin_popcount((uint8_t)(wanted_i->reads >> at));
      if (!slots || (finalists && best $better count)) continue;
      if (count != best) finalists = 0;
      best = count;
      finalists |= UINT64_C(1) << (at + ($first ? __builtin_ctz(slots) : 31 - __builtin_clz(slots)));
    }
    candidates = finalists;"
replace_once cmodel/partition/ws_collector.c "= !ws_has(m->used_q, m->next_q);" \
  "= !ws_has(m->used_q, m->next_q) && __builtin_popcountll(m->wanted_q.reads) < $limit;"
