// The rows of values, in banks. An address counts values, and is a multiple of the number that it reaches.
module loopjury_memory #(
    parameter BANKS = 1,
    parameter SIZE  = 64
) (
    input clock,
    input [23:0] read_address,
    output [24*BANKS-1:0] read_values,  // from that address on, a cycle later
    input [23:0] write_address,
    input [BANKS-1:0] write_mask,  // from that address on
    input [24*BANKS-1:0] write_values  // repeated, if they are fewer than the banks
);
  localparam BANK_BITS = $clog2(BANKS);
  localparam [23:0] LAST_BANK = BANKS[23:0] - 24'd1;

  wire [24*BANKS-1:0] line;
  wire [BANKS-1:0] writes = write_mask << (write_address & LAST_BANK);
  reg [23:0] first;

  always @(posedge clock) first <= read_address & LAST_BANK;

  genvar i;
  generate
    for (i = 0; i < BANKS; i = i + 1) begin : banks
      loopjury_ram #(
          .BITS (24),
          .DEPTH(SIZE / BANKS)
      ) bank (
          .clock(clock),
          .read_address(read_address >> BANK_BITS),
          .read_word(line[24*i+:24]),
          .writes(writes[i]),
          .write_address(write_address >> BANK_BITS),
          .write_word(write_values[24*i+:24])
      );
      // Whoever uses value i reads a group of at least GROUP, so only the higher bits of the address count.
      localparam GROUP = 1 << $clog2(i + 1);
      wire [31:0] bank_number = {8'd0, first} & ~(GROUP - 1) | i;
      assign read_values[24*i+:24] = line[24*bank_number+:24];
    end
  endgenerate
endmodule
