// Divides each row by its length. The results have 16 bits behind the point.
module loopjury_norm #(
    parameter LANES = 1,
    parameter WIDTH = 2,
    parameter [59:0] EPSILON = 1
) (
    input clock,
    input reset,
    input start,
    input [23:0] rows,
    input [23:0] source,
    input [23:0] target,
    output done,
    output [23:0] read_address,
    input [24*LANES-1:0] values,
    output reg writes,
    output reg [23:0] write_address,
    output [24*LANES-1:0] write_values
);
  localparam [2:0] IDLE = 0, SQUARE = 1, SQUARED = 2, ROOT = 3, BEGIN_DIVIDE = 4, DIVIDE = 5, SCALE = 6, SCALED = 7;

  reg [2:0] state;
  reg [23:0] row, channel, rows_left;
  reg [59:0] squares;
  reg [29:0] root;
  reg [30:0] rest;
  reg [4:0] digits;
  reg adds;
  wire is_divided;
  wire [17:0] factor;
  wire [4:0] shift;
  wire ends_row = channel == WIDTH[23:0] - LANES[23:0];

  assign read_address = row + channel;
  assign done = state == SCALED && rows_left == 24'd1;

  loopjury_reciprocal reciprocal (
      .clock(clock),
      .reset(reset),
      .start(state == BEGIN_DIVIDE),
      .value(root),
      .done(is_divided),
      .factor(factor),
      .shift(shift)
  );

  reg signed [59:0] sum;
  integer lane;
  always @* begin
    sum = squares;
    for (lane = 0; lane < LANES; lane = lane + 1)
      sum = sum + $signed(values[24*lane+:24]) * $signed(values[24*lane+:24]);
  end

  genvar i;
  generate
    for (i = 0; i < LANES; i = i + 1) begin : lanes
      wire signed [43:0] product = $signed(values[24*i+:24]) * $signed({1'b0, factor});
      // verilator lint_off UNUSED
      wire signed [43:0] scaled = (product + (44'sd1 <<< shift >>> 1)) >>> shift;
      // verilator lint_on UNUSED
      assign write_values[24*i+:24] = scaled[23:0];
    end
  endgenerate

  // The square root grows by one bit for each two bits of the sum.
  wire [32:0] grown = {rest, squares[59:58]}, trial = {1'b0, root, 2'b01};
  wire fits = grown >= trial;

  always @(posedge clock) begin
    adds   <= state == SQUARE;
    writes <= state == SCALE;
    if (adds) squares <= sum;
    if (writes) write_address <= write_address + LANES[23:0];
    if (state == SQUARE || state == SCALE) channel <= ends_row ? 24'd0 : channel + LANES[23:0];
    case (state)
      IDLE:
      if (start) begin
        {row, write_address, rows_left, channel, squares} <= {source, target, rows, 24'd0, EPSILON};
        state <= SQUARE;
      end
      SQUARE: if (ends_row) state <= SQUARED;
      SQUARED: begin
        {root, rest, digits} <= 66'd0;
        state <= ROOT;
      end
      ROOT: begin
        squares <= squares << 2;
        rest <= fits ? grown[30:0] - trial[30:0] : grown[30:0];
        root <= {root[28:0], fits};
        digits <= digits + 5'd1;
        if (digits == 5'd29) state <= BEGIN_DIVIDE;
      end
      BEGIN_DIVIDE: state <= DIVIDE;
      DIVIDE: if (is_divided) state <= SCALE;
      SCALE: if (ends_row) state <= SCALED;
      SCALED: begin
        {row, rows_left, squares} <= {row + WIDTH[23:0], rows_left - 24'd1, EPSILON};
        state <= done ? IDLE : SQUARE;
      end
    endcase
    if (reset) {state, writes} <= {IDLE, 1'b0};
  end
endmodule
