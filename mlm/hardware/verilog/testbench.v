// Sends windows to the accelerator, and prints each one's scores and cycles.
//   +windows=FILE   for each window: its number of tokens, its label's position, and its token ids
//   +stalls=SEED    both streams pause at random
module testbench;
  reg clock = 1'b0, reset = 1'b1;
  reg tokens_tvalid = 1'b0, tokens_tuser = 1'b0, tokens_tlast = 1'b0, scores_tready = 1'b0;
  reg [15:0] tokens_tdata = 16'd0;
  wire tokens_tready, scores_tvalid, scores_tlast;
  wire signed [31:0] scores_tdata;

  loopjury_accelerator accelerator (.*);

  string path;
  int file, seed = 0, count = 0, label = 0, sent = 0, waiting = 0, token = 0;
  longint cycle = 0, first_cycle = 0;
  reg [31:0] dice = 32'd0, held_score = 32'd0;
  reg is_held = 1'b0, is_read = 1'b0, is_running = 1'b0;

  initial begin
    if (!$value$plusargs("windows=%s", path)) $fatal(1, "name a file with +windows=FILE");
    file = $fopen(path, "r");
    if (file == 0) $fatal(1, "%s cannot be read", path);
    if ($value$plusargs("stalls=%d", seed)) dice = 2 * seed + 1;
    forever #1 clock = !clock;
  end

  // verilator lint_off BLKSEQ
  always @(posedge clock) begin
    cycle = cycle + 1;
    if (dice != 0) dice = dice * 32'd1664525 + 32'd1013904222;
    reset <= cycle < 2;

    if (tokens_tvalid && tokens_tready && !is_running) {is_running, first_cycle} = {1'b1, cycle};
    if (!tokens_tvalid || tokens_tready) begin
      if (sent == count && !is_read) begin
        if ($fscanf(file, "%d %d", count, label) == 2) {sent, waiting} = {32'd0, waiting + 32'd1};
        else {is_read, sent} = {1'b1, count};
      end
      tokens_tvalid <= 1'b0;
      if (sent < count && !dice[31]) begin
        if ($fscanf(file, "%d", token) != 1 || token > 65535) $fatal(1, "%s: a token id is missing", path);
        {tokens_tvalid, tokens_tuser, tokens_tlast} <= {1'b1, sent == label, sent == count - 1};
        tokens_tdata <= token[15:0];
        sent = sent + 1;
      end
    end

    if (is_held && (!scores_tvalid || scores_tdata != held_score)) $fatal(1, "a waiting score has changed");
    {is_held, held_score} = {scores_tvalid && !scores_tready && !reset, scores_tdata};
    scores_tready <= dice[30:29] == 2'd0;
    if (scores_tvalid && scores_tready && !reset) begin
      $write("%0d ", scores_tdata);
      if (scores_tlast) begin
        $display("in %0d cycles", cycle - first_cycle + 1);
        {is_running, waiting} = {1'b0, waiting - 32'd1};
      end
    end
    if (is_read && waiting == 0) $finish;
  end
endmodule
