// Takes the tokens of a window, and writes their rows from address 0 on. Tokens beyond the window are dropped.
module loopjury_embed #(
    parameter LANES = 1,
    parameter WIDTH = 2,
    parameter WINDOW = 2,
    parameter WORDS = 8,
    parameter SHIFT = 0,
    parameter FILE = ""
) (
    input clock,
    input reset,
    input listens,
    input valid,
    output ready,
    input [15:0] token,
    input is_label,
    input is_last,
    output reg [23:0] count,
    output reg [23:0] label,
    output done,
    output reg writes,
    output reg [23:0] write_address,
    output [24*LANES-1:0] write_values
);
  localparam [15:0] UNKNOWN_WORD = 2;
  localparam GROUPS = WIDTH / LANES;

  reg [23:0] address, left;
  reg is_busy, ends, is_open;  // ends: with this token; is_open: a window has begun
  wire [16*LANES-1:0] entries;
  wire [23:0] position = is_open ? count : 24'd0;
  wire fits = position < WINDOW[23:0];

  assign ready = listens && !is_busy && !reset;
  assign done  = is_busy && left == 24'd0 && ends;

  loopjury_rom #(
      .BITS (16 * LANES),
      .DEPTH(WORDS * GROUPS),
      .FILE (FILE)
  ) embedding (
      .clock(clock),
      .address(address),
      .word(entries)
  );

  genvar i;
  generate
    for (i = 0; i < LANES; i = i + 1) begin : lanes
      assign write_values[24*i+:24] = {{8{entries[16*i+15]}}, entries[16*i+:16]} << SHIFT;
    end
  endgenerate

  always @(posedge clock) begin
    writes <= is_busy && left != 24'd0;
    if (writes) write_address <= write_address + LANES[23:0];
    if (valid && ready) begin
      is_busy <= 1'b1;
      is_open <= !is_last;
      ends <= is_last;
      address <= {8'd0, token < WORDS[15:0] ? token : UNKNOWN_WORD} * GROUPS[23:0];
      left <= fits ? GROUPS[23:0] : 24'd0;
      count <= position + {23'd0, fits};
      if (!is_open) write_address <= 24'd0;
      if (!is_open || (is_label && fits)) label <= position;
    end else if (is_busy) begin
      is_busy <= left != 24'd0;
      address <= address + 24'd1;
      left <= left - 24'd1;
    end
    if (reset) {is_busy, is_open, writes} <= 3'd0;
  end
endmodule
