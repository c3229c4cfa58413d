// Turns each head's pairs of channels by their token's position, in place. A pair's channels are half a head
// apart, and take a cycle each. A name's number is its stage in the pipeline.
module loopjury_rotate #(
    parameter LANES = 1,
    parameter WIDTH = 2,
    parameter HEADS = 1,
    parameter WINDOW = 2,
    parameter FILE = ""
) (
    input clock,
    input reset,
    input start,
    input [23:0] rows,
    input [23:0] source,
    input [23:0] position,  // of the first row
    output done,
    output [23:0] read_address,
    // verilator lint_off UNUSED
    input [24*LANES-1:0] values,
    // verilator lint_on UNUSED
    output writes,
    output reg [23:0] write_address,
    output [24*LANES-1:0] write_values
);
  localparam HALF = WIDTH / HEADS / 2, GROUPS = HALF / LANES;

  reg is_busy, is_high;
  reg [23:0] low_address, group, head, first_turn, rows_left, address1;
  wire ends_head = is_high && group == GROUPS[23:0] - 24'd1;
  wire ends_row = ends_head && head == HEADS[23:0] - 24'd1;
  wire ends_all = ends_row && rows_left == 24'd1;

  assign read_address = low_address + (is_high ? HALF[23:0] : 24'd0);

  always @(posedge clock) begin
    if (start) begin
      {is_busy, is_high, low_address, rows_left, group, head} <= {2'b10, source, rows, 48'd0};
      first_turn <= position * GROUPS[23:0];
    end else if (is_busy) begin
      {is_busy, is_high} <= {!ends_all, !is_high};
      if (is_high) begin
        group <= ends_head ? 24'd0 : group + 24'd1;
        low_address <= low_address + LANES[23:0] + (ends_head ? HALF[23:0] : 24'd0);
      end
      if (ends_head) head <= ends_row ? 24'd0 : head + 24'd1;
      if (ends_row) {first_turn, rows_left} <= {first_turn + GROUPS[23:0], rows_left - 24'd1};
    end
    if (reset) is_busy <= 1'b0;
  end

  wire [32*LANES-1:0] turns1;
  reg [3:1] highs, ends_alls;

  loopjury_rom #(
      .BITS (32 * LANES),
      .DEPTH(WINDOW * GROUPS),
      .FILE (FILE)
  ) turn_table (
      .clock(clock),
      .address(first_turn + group),
      .word(turns1)
  );

  genvar i;
  generate
    for (i = 0; i < LANES; i = i + 1) begin : lanes
      reg signed [17:0] low;
      reg signed [35:0] turned_low, turned_high;
      wire signed [17:0] high = values[24*i+:18];
      wire signed [15:0] cosine = turns1[32*i+:16], sine = turns1[32*i+16+:16];

      always @(posedge clock) begin
        low <= high;
        if (highs[1]) begin
          turned_low  <= low * cosine - high * sine;
          turned_high <= low * sine + high * cosine;
        end
      end

      loopjury_round #(
          .BITS (36),
          .SHIFT(14)
      ) round (
          .value (highs[2] ? turned_low : turned_high),
          .result(write_values[24*i+:24])
      );
    end
  endgenerate

  always @(posedge clock) begin
    highs <= reset ? 3'd0 : {highs[2:1], is_busy && is_high};
    ends_alls <= reset ? 3'd0 : {ends_alls[2:1], is_busy && ends_all};
    address1 <= low_address;
    write_address <= highs[1] ? address1 : write_address + HALF[23:0];
  end

  assign writes = highs[2] || highs[3];
  assign done   = ends_alls[3];
endmodule
