// One port to read and one to write. A word comes one cycle after its address.
module loopjury_ram #(
    parameter BITS  = 8,
    parameter DEPTH = 2
) (
    input clock,
    // verilator lint_off UNUSED
    input [23:0] read_address,
    input [23:0] write_address,
    // verilator lint_on UNUSED
    output reg [BITS-1:0] read_word,
    input writes,
    input [BITS-1:0] write_word
);
  localparam INDEX = DEPTH > 1 ? $clog2(DEPTH) : 1;

  reg [BITS-1:0] words[0:DEPTH-1];

  always @(posedge clock) begin
    if (writes) words[write_address[INDEX-1:0]] <= write_word;
    read_word <= words[read_address[INDEX-1:0]];
  end
endmodule
