# The proofs of `make formal`, which scripts/formal.sh runs.
#
#   proof NAME BLOCK [PARAMETER=VALUE]...   proves tb/formal/BLOCK_proof.sv. A parameter is one of
#                                           ws_config_pkg, which is otherwise toy's, or the harness's
#   shrink FILE OLD NEW                     makes a size smaller that is no parameter
#   broken ASSERTION FILE OLD NEW           with this fault in the RTL, that assertion must fail
# shellcheck shell=bash

# ---- Queues ----

proof ram_fifo ws_ram_fifo Depth=4
broken InOrder cells/ws_ram_fifo.sv "(!valid_o || pop_i)" "1'b1"
broken FullWhenItIs cells/ws_ram_fifo.sv "push_i != pop_i" "push_i || pop_i"

proof delay_queue ws_delay_queue
shrink cells/ws_delay_queue.sv "Depth = 64" "Depth = 2"
shrink cells/ws_delay_queue.sv "logic [15:0] time_t" "logic [3:0] time_t"
broken NoSoonerThanItsDelay cells/ws_delay_queue.sv "time_t'(delay_i)" "time_t'(delay_i - 1'b1)"
broken NeverOverflows cells/ws_delay_queue.sv "Depth - Spare" "Depth"

proof lsu_queue ws_lsu_queue Lanes=16 LsuQueue=4
broken InOrder memory/ws_lsu_queue.sv "head_q + queue_index_t'(popped)" "head_q + 1'b1"

proof request_queue ws_request_queue Lanes=16 MissEntries=2 StoreEntries=2
broken AStoreHasItsData memory/ws_request_queue.sv "pop && head.op != MEM_READ" "pop"

# ---- Arbiters ----

proof round_robin ws_round_robin N=5
broken NoStarvation cells/ws_round_robin.sv "({N{1'b1}} << 1) << grant_o" "{N{1'b1}} << grant_o"
broken OneGrant cells/ws_first_after.sv "Below | after_i" "Below"

proof policy_round_robin ws_policy Warps=4 Scheduler=1
broken NoStarvation partition/ws_policy.sv "({Warps{1'b1}} << 1) <<" "{Warps{1'b1}} <<"

proof policy_greedy ws_policy Warps=4 Scheduler=0
broken ThenOldest partition/ws_policy.sv "older_q <= '1" "older_q <= '0"

proof bank_arbiter ws_bank_arbiter Registers=16 Banks=4 CollectorEntries=3
broken OneGrantOldestFirst partition/ws_bank_arbiter.sv "< e + 1" "< e"

proof writeback ws_writeback Registers=16 Banks=4
broken OneGrantByPriority partition/ws_writeback.sv "beaten == '0 && " ""

# ---- Blocks ----

proof scoreboard ws_scoreboard Warps=2 ScoreboardEntries=4 Registers=16 DualIssue=1
broken WaitsExactlyIfItDepends partition/ws_scoreboard.sv "overlap(on.rd, instr.rd) || " ""
broken WaitsExactlyIfItDepends pkg/ws_partition_pkg.sv " | 2'(b.size - 1'b1)" ""

proof collector ws_collector Registers=4 Banks=2 CollectorEntries=2
broken HasItsRegisters partition/ws_collector.sv " && wanted_q[oldest_q] == '0" ""
broken NoStarvation partition/ws_bank_arbiter.sv "32'(oldest_i) < e + 1" "1'b1"

proof barriers_across ws_barriers Partitions=2 Warps=2 Blocks=2 Spread=1
broken ResumesExactlyTheWaiters sm/ws_barriers.sv " && block_q[p][w] == arrival_block_q" ""

proof barriers_within ws_barriers Partitions=1 Warps=3 Blocks=1 Spread=0
broken ResumesExactlyTheWaiters sm/ws_barriers.sv "(!arrival_q.ended || open_q[arrival_block_q])" "!arrival_q.ended"

proof miss_table_wide ws_miss_table Lanes=16 MissEntries=2
broken WaitsForAllResponses memory/ws_miss_table.sv "awaited_q[arrived] & ~arrived_part" "'0"

proof miss_table_narrow ws_miss_table Lanes=4 MissEntries=2
broken HasItsData memory/ws_miss_table.sv "arrival_i.tag.part + arrival_i.beat" "arrival_i.tag.part"
