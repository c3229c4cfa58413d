// For each query and head: the scores of all keys, their softmax, and the mean of the values by it. Scores are
// powers of two with 6 bits behind the point, so a table and a shift give their exponentials.
// A name's number is its stage in the pipeline.
module loopjury_attention #(
    parameter LANES = 1,
    parameter WIDTH = 2,
    parameter HEADS = 1,
    parameter WINDOW = 2,
    parameter KEYS = 0,
    parameter VALUES = 0,
    parameter FILE = ""
) (
    input clock,
    input reset,
    input start,
    input [23:0] rows,
    input [23:0] count,  // of the keys
    input [23:0] source,
    input [23:0] target,
    input [5:0] shift,
    output done,
    output [23:0] read_address,
    // verilator lint_off UNUSED
    input [24*LANES-1:0] values,
    // verilator lint_on UNUSED
    output writes,
    output reg [23:0] write_address,
    output [24*LANES-1:0] write_values
);
  localparam HEAD_WIDTH = WIDTH / HEADS, GROUPS = HEAD_WIDTH / LANES;
  localparam [3:0] IDLE = 0, LOAD = 1, SCORE = 2, SCORED = 3, TOTAL = 4, TOTALLED = 5;
  localparam [3:0] BEGIN_DIVIDE = 6, DIVIDE = 7, MIX = 8, MIXED = 9;

  reg [3:0] state, state1;
  reg [23:0] query_address, head_offset, key_offset, key, group, group1, rows_left;
  reg [2:1] sums_scores;
  reg [3:1] sums_values;  // the last product of a sum is in this stage
  reg begins1, begins2, mixes2;
  wire is_divided;
  wire ends_groups = group == GROUPS[23:0] - 24'd1, ends_keys = key == count - 24'd1;
  wire ends_row = head_offset == WIDTH[23:0] - HEAD_WIDTH[23:0];
  wire ends_head = state == MIXED && sums_values[3:1] == 3'b100;
  wire moves_group = state == LOAD || state == SCORE || (state == MIX && ends_keys);
  wire moves_key = state == TOTAL || state == MIX || (state == SCORE && ends_groups);

  assign done = ends_head && ends_row && rows_left == 24'd1;
  assign read_address = group * LANES[23:0] +
      (state == LOAD ? query_address : (state == SCORE ? KEYS[23:0] : VALUES[23:0]) + key_offset + head_offset);

  always @(posedge clock) begin
    if (moves_group) group <= ends_groups ? 24'd0 : group + 24'd1;
    if (moves_key) {key, key_offset} <= ends_keys ? 48'd0 : {key + 24'd1, key_offset + WIDTH[23:0]};
    case (state)
      IDLE:
      if (start) begin
        {query_address, rows_left, head_offset, key_offset, key, group} <= {source, rows, 96'd0};
        state <= LOAD;
      end
      LOAD: if (ends_groups) state <= SCORE;
      SCORE: if (ends_groups && ends_keys) state <= SCORED;
      SCORED: if (!sums_scores[1]) state <= TOTAL;
      TOTAL: if (ends_keys) state <= TOTALLED;
      TOTALLED: state <= BEGIN_DIVIDE;
      BEGIN_DIVIDE: state <= DIVIDE;
      DIVIDE: if (is_divided) state <= MIX;
      MIX: if (ends_groups && ends_keys) state <= MIXED;
      default:
      if (ends_head) begin
        query_address <= query_address + HEAD_WIDTH[23:0];
        head_offset <= ends_row ? 24'd0 : head_offset + HEAD_WIDTH[23:0];
        rows_left <= rows_left - {23'd0, ends_row};
        state <= done ? IDLE : LOAD;
      end
    endcase
    {state1, group1} <= {state, group};
    {begins1, begins2, mixes2} <= {(state == MIX ? key : group) == 24'd0, begins1, state1 == MIX};
    sums_scores <= {sums_scores[1], state == SCORE && ends_groups};
    sums_values <= {sums_values[2:1], state == MIX && ends_keys};
    if (reset) {state, sums_scores, sums_values} <= {IDLE, 5'd0};
  end

  // The scores
  reg [18*HEAD_WIDTH-1:0] query;
  reg [18*LANES-1:0] narrow1;
  reg signed [47:0] sum1, sum2, highest;
  reg [23:0] stored;
  wire [18*LANES-1:0] query1 = query[18*LANES*group1+:18*LANES];
  wire signed [47:0] score2 = sum2 >>> shift, score1;

  integer lane;
  always @* begin
    sum1 = begins1 ? 48'sd0 : sum2;
    for (lane = 0; lane < LANES; lane = lane + 1) begin
      narrow1[18*lane+:18] = values[24*lane+:18];
      sum1 = sum1 + $signed(values[24*lane+:18]) * $signed(query1[18*lane+:18]);
    end
  end

  loopjury_ram #(
      .BITS (48),
      .DEPTH(WINDOW)
  ) scores (
      .clock(clock),
      .read_address(key),
      .read_word(score1),
      .writes(sums_scores[2]),
      .write_address(stored),
      .write_word(score2)
  );

  integer part;
  always @(posedge clock) begin
    for (part = 0; part < GROUPS; part = part + 1)
      if (state1 == LOAD && group1 == part[23:0]) query[18*LANES*part+:18*LANES] <= narrow1;
    sum2   <= sum1;
    stored <= state == LOAD ? 24'd0 : stored + {23'd0, sums_scores[2]};
    if (sums_scores[2] && (stored == 24'd0 || score2 > highest)) highest <= score2;
  end

  // The softmax
  reg [16:0] powers[0:63];
  reg [29:0] total;
  reg [17:0] share2;
  wire [17:0] factor;
  wire [4:0] total_bits;
  wire [47:0] distance1 = highest - score1;
  wire [16:0] power1 = distance1[47:11] != 37'd0 ? 17'd0 : powers[distance1[5:0]] >> distance1[10:6];
  // verilator lint_off UNUSED
  wire [35:0] share1 = (power1 * factor + (36'd1 << total_bits >> 1)) >> total_bits;
  // verilator lint_on UNUSED

  initial if (FILE != "") $readmemh(FILE, powers);

  loopjury_reciprocal reciprocal (
      .clock(clock),
      .reset(reset),
      .start(state == BEGIN_DIVIDE),
      .value(total),
      .done(is_divided),
      .factor(factor),
      .shift(total_bits)
  );

  always @(posedge clock) begin
    if (state == LOAD) total <= 30'd0;
    else if (state1 == TOTAL) total <= total + {13'd0, power1};
    share2 <= share1[17:0];
    write_address <= start ? target : write_address + (writes ? LANES[23:0] : 24'd0);
  end

  // The means
  genvar i;
  generate
    for (i = 0; i < LANES; i = i + 1) begin : lanes
      reg signed [17:0] value2;
      reg signed [37:0] mean3;

      always @(posedge clock) begin
        value2 <= narrow1[18*i+:18];
        if (mixes2) mean3 <= (begins2 ? 38'sd0 : mean3) + value2 * $signed(share2);
      end

      loopjury_round #(
          .BITS (38),
          .SHIFT(16)
      ) round (
          .value (mean3),
          .result(write_values[24*i+:24])
      );
    end
  endgenerate

  assign writes = sums_values[3];
endmodule
