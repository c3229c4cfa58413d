// A table. Its word comes one cycle after the address.
module loopjury_rom #(
    parameter BITS  = 8,
    parameter DEPTH = 2,
    parameter FILE  = ""
) (
    input clock,
    // verilator lint_off UNUSED
    input [23:0] address,
    // verilator lint_on UNUSED
    output reg [BITS-1:0] word
);
  localparam INDEX = DEPTH > 1 ? $clog2(DEPTH) : 1;

  reg [BITS-1:0] words[0:DEPTH-1];

  initial if (FILE != "") $readmemh(FILE, words);

  always @(posedge clock) word <= words[address[INDEX-1:0]];
endmodule
