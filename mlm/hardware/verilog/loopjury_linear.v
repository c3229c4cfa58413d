// Rows times 8-bit weights. A result takes a cycle for each LANES inputs, and one more to read what it adds to.
// A name's number is its stage in the pipeline.
module loopjury_linear #(
    parameter LANES = 1,
    parameter WEIGHTS = 2,
    parameter COLUMNS = 2,
    parameter WEIGHT_FILE = "",
    parameter COLUMN_FILE = ""
) (
    input clock,
    input reset,
    input start,
    input [23:0] rows,
    input [23:0] source,
    input [23:0] target,
    input [23:0] inner,
    input [23:0] columns,
    input [23:0] first_weight,
    input [23:0] first_column,
    input [5:0] shift,
    input rectifies,
    input accumulates,
    input widens,
    output done,
    output [23:0] read_address,
    // verilator lint_off UNUSED
    input [24*LANES-1:0] values,
    // verilator lint_on UNUSED
    output writes,
    output reg [23:0] write_address,
    output [23:0] write_value
);
  reg is_busy;
  reg [23:0] row, channel, column, weight, result_address, rows_left;
  wire reads_old = channel == inner;
  wire ends_sum = accumulates ? reads_old : channel == inner - LANES[23:0];
  wire ends_row = ends_sum && column == columns - 24'd1;
  wire ends_all = ends_row && rows_left == 24'd1;

  assign read_address = reads_old ? result_address : row + channel;

  always @(posedge clock) begin
    if (start) begin
      {is_busy, row, result_address, rows_left} <= {1'b1, source, target, rows};
      {channel, column, weight} <= {48'd0, first_weight};
    end else if (is_busy) begin
      is_busy <= !ends_all;
      channel <= ends_sum ? 24'd0 : channel + LANES[23:0];
      weight  <= ends_row ? first_weight : weight + {23'd0, !reads_old};
      if (ends_sum) {column, result_address} <= {ends_row ? 24'd0 : column + 24'd1, result_address + 24'd1};
      if (ends_row) {row, rows_left} <= {row + inner, rows_left - 24'd1};
    end
    if (reset) is_busy <= 1'b0;
  end

  wire [8*LANES-1:0] weights1;
  wire [39:0] column1;

  loopjury_rom #(
      .BITS (8 * LANES),
      .DEPTH(WEIGHTS / LANES),
      .FILE (WEIGHT_FILE)
  ) weight_table (
      .clock(clock),
      .address(weight),
      .word(weights1)
  );

  loopjury_rom #(
      .BITS (40),
      .DEPTH(COLUMNS),
      .FILE (COLUMN_FILE)
  ) column_table (
      .clock(clock),
      .address(first_column + column),
      .word(column1)
  );

  reg begins1, reads_old1;
  reg [3:1] ends_sums, ends_alls;
  reg signed [39:0] sum1, sum2;
  reg signed [63:0] scaled3;
  reg [15:0] factor2;
  reg signed [24:0] addend2, addend3;

  integer lane;
  always @* begin
    sum1 = begins1 ? 40'sd0 : sum2;
    for (lane = 0; lane < LANES; lane = lane + 1)
      sum1 = sum1 + $signed(values[24*lane+:18]) * $signed(weights1[8*lane+:8]);
  end

  always @(posedge clock) begin
    {begins1, reads_old1} <= {channel == 24'd0, reads_old};
    ends_sums <= reset ? 3'd0 : {ends_sums[2:1], is_busy && ends_sum};
    ends_alls <= reset ? 3'd0 : {ends_alls[2:1], is_busy && ends_all};
    if (!reads_old1) sum2 <= sum1;
    factor2 <= column1[15:0];
    addend2 <= {column1[39], column1[39:16]} + (reads_old1 ? {values[23], values[23:0]} : 25'd0);
    scaled3 <= sum2 * $signed({1'b0, factor2});
    addend3 <= addend2;
    write_address <= start ? target : write_address + {23'd0, writes};
  end

  wire signed [63:0] shifted3 = (scaled3 + (64'sd1 <<< shift >>> 1)) >>> shift;
  wire signed [63:0] value3 = shifted3 + $signed({{39{addend3[24]}}, addend3});
  wire signed [63:0] highest = widens ? 64'sh7fffff : 64'sh1ffff, lowest = rectifies ? 64'sd0 : ~highest;

  assign write_value = value3 > highest ? highest[23:0] : value3 < lowest ? lowest[23:0] : value3[23:0];
  assign writes = ends_sums[3];
  assign done = ends_alls[3];
endmodule
