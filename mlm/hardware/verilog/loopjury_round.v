// A value shifted to the right, rounded to the nearest, and held within NARROW bits.
module loopjury_round #(
    parameter BITS   = 40,
    parameter SHIFT  = 1,
    parameter NARROW = 18
) (
    input signed [BITS-1:0] value,
    output [23:0] result
);
  localparam signed [BITS-1:0] ONE = 1, HIGHEST = (ONE <<< (NARROW - 1)) - ONE, LOWEST = ~HIGHEST;

  wire signed [BITS-1:0] rounded = (value + (ONE <<< SHIFT >>> 1)) >>> SHIFT;

  assign result = rounded > HIGHEST ? HIGHEST[23:0] : rounded < LOWEST ? LOWEST[23:0] : rounded[23:0];
endmodule
