// The miss table replays its entries in order, each only when all of its responses are in, with their
// data, and then without delay. Responses come in any order. The harness marks one entry, whichever
// the solver likes, and one bit of the data of each of its responses.
module ws_miss_table_proof import ws_config_pkg::*, ws_isa_pkg::*, ws_pkg::*, ws_memory_pkg::*; (
  input logic        clk_i,
  input logic        push_i, mark_i, install_i, ready_i,
  input part_mask_t  parts_i,
  input logic [1:0]  row_i,
  input logic        answer_i, data_i,
  input miss_index_t entry_i,
  input logic [1:0]  part_i
);
  `WS_RESET
  localparam logic [1:0] LastBeat = SectorBeats - 1;

  port_arrival_t arrival;
  lsu_op_t       replay;
  lanes_t        data;
  miss_count_t   entries;
  logic          marking, marked, inside_q, pushed_q, install_q, retires;
  miss_index_t   head_q, tail_q, marked_q, answered_q;
  part_mask_t    awaited_q[MissEntries], parts_q;
  logic [1:0]    beat_q, row_q, passes_q, part_q;
  logic [3:0]    data_q;  // by part, or with a narrow port by beat
  logic [$clog2(MissEntries):0] count_q;

  // A sector's responses come one after another.
  assign arrival = '{valid: answer_i, beat: beat_q, last: beat_q == LastBeat,
                     tag: '{owner: OWNER_DATA, read: 1'b1, entry: 11'(entry_i), part: part_i}};

  ws_miss_table u_block (
    .clk_i, .rst_ni, .push_i,
    .miss_i('{job: '{kind: LSU_LOAD, step: '{last: 1'b1, default: '0}, ticket: '{tracked: marking, default: '0}, default: '0},
              mask: '1, fetched: parts_i, install: install_i, row: sram_row_t'(row_i)}),
    .slots_i('0), .awaited_i(parts_i), .pushed_o(), .retired_o(), .entries_o(entries), .invalidate_o(),
    .arrival_i(arrival), .arrival_data_i(port_data_t'(data_i)),
    .replay_o(replay), .slots_o(), .data_o(data), .replay_rdy_i(ready_i)
  );

  assign marking = push_i && mark_i && !inside_q;
  assign marked = replay.valid && replay.job.ticket.tracked;
  assign retires = replay.valid && ready_i && replay.job.step.last;

  always_ff @(posedge clk_i) begin
    count_q <= count_q + push_i - retires;
    pushed_q <= push_i;
    if (push_i) {tail_q, awaited_q[tail_q]} <= {tail_q + 1'b1, parts_i};
    if (retires) head_q <= head_q + 1'b1;
    if (answer_i) begin
      {answered_q, part_q, beat_q} <= {entry_i, part_i, arrival.last ? 2'b0 : beat_q + 1'b1};
      if (arrival.last) awaited_q[entry_i][part_i] <= 1'b0;
      if (entry_i == marked_q) data_q[part_i+beat_q] <= data_i;
    end
    if (marked && ready_i) passes_q <= passes_q + 1'b1;
    if (marked && retires) inside_q <= 1'b0;
    if (marking) {inside_q, marked_q, parts_q, install_q, row_q, passes_q} <= {1'b1, tail_q, parts_i, install_i, row_i, 2'b0};
    if (!rst_ni) begin
      {count_q, head_q, tail_q, inside_q, beat_q} <= '0;
      awaited_q <= '{default: '0};
    end
  end

  `WS_GIVEN(PushesWithRoom, !push_i || count_q < MissEntries)
  `WS_GIVEN(AnswersARequest, !answer_i || (part_i < RowParts && awaited_q[entry_i][part_i]))
  `WS_GIVEN(AnswersTakeTwoCycles, !(answer_i && pushed_q && entry_i == miss_index_t'(tail_q - 1'b1)))
  `WS_GIVEN(SectorsAreWhole, !(answer_i && beat_q != '0) || {entry_i, part_i} == {answered_q, part_q})

  `WS_ALWAYS(CountsItsEntries, entries == count_q)
  `WS_ALWAYS(InOrder, !replay.valid || (count_q != '0 && marked == (inside_q && head_q == marked_q)))
  `WS_ALWAYS(WaitsForAllResponses, !replay.valid || awaited_q[head_q] == '0)
  `WS_ALWAYS(InstallsEachRowOnce, !marked || ((replay.row[1:0] & LastBeat) == (install_q ? passes_q : row_q & LastBeat) &&
                                              replay.job.step.last == (!install_q || passes_q == LastBeat)))
  `WS_AT_MOST(NoEntryIsStuck, 2, count_q != '0 && awaited_q[head_q] == '0 && !replay.valid)
  for (genvar p = 0; p < RowParts; p++) begin : g_part
    `WS_ALWAYS(HasItsData, !(marked && parts_q[p]) || data[8*p][0] == data_q[p+(replay.row[1:0]&LastBeat)])
  end
endmodule
