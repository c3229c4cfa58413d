// 2^(shift + 16) / value, where shift is the value's length in bits. It takes a cycle for each bit.
module loopjury_reciprocal (
    input clock,
    input reset,
    input start,
    input [29:0] value,  // above 0, and steady until it is done
    output reg done,
    output reg [17:0] factor,
    output reg [4:0] shift
);
  reg [4:0] length, left;
  reg [30:0] rest;
  wire fits = rest >= {1'b0, value};

  integer i;
  always @* begin
    length = 5'd1;
    for (i = 1; i < 30; i = i + 1) if (value[i]) length = i[4:0] + 5'd1;
  end

  always @(posedge clock) begin
    done <= left == 5'd1 && !reset;
    if (reset) left <= 5'd0;
    else if (start) begin
      left  <= 5'd18;
      shift <= length;
      rest  <= 31'd1 << (length - 5'd1);
    end else if (left != 5'd0) begin
      left   <= left - 5'd1;
      factor <= {factor[16:0], fits};
      rest   <= (fits ? rest - {1'b0, value} : rest) << 1;
    end
  end
endmodule
