// Takes a window of tokens, runs the steps of steps.mem one after the other, and gives the scores.
module loopjury_core #(
    parameter WIDTH = 2,
    parameter HEADS = 1,
    parameter WINDOW = 16,
    parameter WORDS = 8,
    parameter STEPS = 2,
    parameter WEIGHTS = 2,
    parameter COLUMNS = 2,
    parameter MEMORY = 64,
    parameter KEYS = 0,
    parameter VALUES = 0,
    parameter EMBEDDING_SHIFT = 0,
    parameter [59:0] EPSILON = 1,
    parameter EMBED_LANES = 1,
    parameter NORM_LANES = 1,
    parameter LINEAR_LANES = 1,
    parameter ROTATE_LANES = 1,
    parameter ATTENTION_LANES = 1,
    parameter BANKS = 1,  // the most lanes of any operator
    parameter FOLDER = "./"
) (
    input clock,
    input reset,
    input tokens_tvalid,
    output tokens_tready,
    input [15:0] tokens_tdata,
    input tokens_tuser,
    input tokens_tlast,
    output scores_tvalid,
    input scores_tready,
    output [31:0] scores_tdata,
    output scores_tlast
);
  localparam [2:0] EMBED = 0, NORM = 1, LINEAR = 2, ROTATE = 3, ATTENTION = 4;
  localparam [2:0] LISTEN = 0, FETCH = 1, START = 2, WORK = 3, READ_SCORE = 4, GIVE_SCORE = 5;

  reg [2:0] state;
  reg [23:0] step, score;
  wire [23:0] count, label;

  wire [2:0] operation;
  wire [5:0] shift;
  wire [23:0] first_source, first_target, inner, columns, first_weight, first_column;
  wire has_one_row, is_from_label, is_to_label, rectifies, accumulates, widens;
  wire [158:0] fields;
  assign {first_column, first_weight, columns, inner, first_target, first_source, shift, widens, accumulates,
          rectifies, is_to_label, is_from_label, has_one_row, operation} = fields;

  wire [23:0] rows = has_one_row ? 24'd1 : count, label_offset = label * WIDTH[23:0];
  wire [23:0] source = first_source + (is_from_label ? label_offset : 24'd0);
  wire [23:0] target = first_target + (is_to_label ? label_offset : 24'd0);

  // By operator
  wire [4:0] dones, writes;
  wire [24*5-1:0] read_addresses, write_addresses;
  wire [24*EMBED_LANES-1:0] embed_results;
  wire [24*NORM_LANES-1:0] norm_results;
  wire [23:0] linear_results;
  wire [24*ROTATE_LANES-1:0] rotate_results;
  wire [24*ATTENTION_LANES-1:0] attention_results;

  wire [2:0] active = state == START || state == WORK ? operation : EMBED;
  // verilator lint_off UNUSED
  wire [24*BANKS-1:0] values;
  // verilator lint_on UNUSED
  reg [24*BANKS-1:0] results;
  reg [BANKS-1:0] mask;

  always @*
    case (active)
      EMBED: {mask, results} = {~({BANKS{1'b1}} << EMBED_LANES), {BANKS / EMBED_LANES{embed_results}}};
      NORM: {mask, results} = {~({BANKS{1'b1}} << NORM_LANES), {BANKS / NORM_LANES{norm_results}}};
      LINEAR: {mask, results} = {~({BANKS{1'b1}} << 1), {BANKS{linear_results}}};
      ROTATE: {mask, results} = {~({BANKS{1'b1}} << ROTATE_LANES), {BANKS / ROTATE_LANES{rotate_results}}};
      default:
      {mask, results} = {~({BANKS{1'b1}} << ATTENTION_LANES), {BANKS / ATTENTION_LANES{attention_results}}};
    endcase

  // The scores are the last step's results, and are read while no operator is.
  assign read_addresses[24*EMBED+:24] = target + score;
  assign scores_tvalid = state == GIVE_SCORE;
  assign scores_tdata = {{8{values[23]}}, values[23:0]};
  assign scores_tlast = score == columns - 24'd1;

  always @(posedge clock) begin
    case (state)
      LISTEN: begin
        {step, score} <= 48'd0;
        if (dones[EMBED]) state <= FETCH;
      end
      FETCH: state <= START;
      START: state <= WORK;
      WORK:
      if (dones[operation]) begin
        if (step == STEPS[23:0] - 24'd1) state <= READ_SCORE;
        else {step, state} <= {step + 24'd1, FETCH};
      end
      READ_SCORE: state <= GIVE_SCORE;
      default: if (scores_tready) {score, state} <= {score + 24'd1, scores_tlast ? LISTEN : READ_SCORE};
    endcase
    if (reset) state <= LISTEN;
  end

  loopjury_rom #(
      .BITS(159),
      .DEPTH(STEPS),
      .FILE({FOLDER, "steps.mem"})
  ) step_table (
      .clock(clock),
      .address(step),
      .word(fields)
  );

  loopjury_memory #(
      .BANKS(BANKS),
      .SIZE(MEMORY)
  ) memory (
      .clock(clock),
      .read_address(read_addresses[24*active+:24]),
      .read_values(values),
      .write_address(write_addresses[24*active+:24]),
      .write_mask(writes[active] ? mask : {BANKS{1'b0}}),
      .write_values(results)
  );

  loopjury_embed #(
      .LANES(EMBED_LANES),
      .WIDTH(WIDTH),
      .WINDOW(WINDOW),
      .WORDS(WORDS),
      .SHIFT(EMBEDDING_SHIFT),
      .FILE({FOLDER, "embedding.mem"})
  ) embed (
      .clock(clock),
      .reset(reset),
      .listens(state == LISTEN),
      .valid(tokens_tvalid),
      .ready(tokens_tready),
      .token(tokens_tdata),
      .is_label(tokens_tuser),
      .is_last(tokens_tlast),
      .count(count),
      .label(label),
      .done(dones[EMBED]),
      .writes(writes[EMBED]),
      .write_address(write_addresses[24*EMBED+:24]),
      .write_values(embed_results)
  );

  loopjury_norm #(
      .LANES(NORM_LANES),
      .WIDTH(WIDTH),
      .EPSILON(EPSILON)
  ) norm (
      .clock(clock),
      .reset(reset),
      .start(state == START && operation == NORM),
      .rows(rows),
      .source(source),
      .target(target),
      .done(dones[NORM]),
      .read_address(read_addresses[24*NORM+:24]),
      .values(values[24*NORM_LANES-1:0]),
      .writes(writes[NORM]),
      .write_address(write_addresses[24*NORM+:24]),
      .write_values(norm_results)
  );

  loopjury_linear #(
      .LANES(LINEAR_LANES),
      .WEIGHTS(WEIGHTS),
      .COLUMNS(COLUMNS),
      .WEIGHT_FILE({FOLDER, "weights.mem"}),
      .COLUMN_FILE({FOLDER, "columns.mem"})
  ) linear (
      .clock(clock),
      .reset(reset),
      .start(state == START && operation == LINEAR),
      .rows(rows),
      .source(source),
      .target(target),
      .inner(inner),
      .columns(columns),
      .first_weight(first_weight),
      .first_column(first_column),
      .shift(shift),
      .rectifies(rectifies),
      .accumulates(accumulates),
      .widens(widens),
      .done(dones[LINEAR]),
      .read_address(read_addresses[24*LINEAR+:24]),
      .values(values[24*LINEAR_LANES-1:0]),
      .writes(writes[LINEAR]),
      .write_address(write_addresses[24*LINEAR+:24]),
      .write_value(linear_results)
  );

  loopjury_rotate #(
      .LANES(ROTATE_LANES),
      .WIDTH(WIDTH),
      .HEADS(HEADS),
      .WINDOW(WINDOW),
      .FILE({FOLDER, "turns.mem"})
  ) rotate (
      .clock(clock),
      .reset(reset),
      .start(state == START && operation == ROTATE),
      .rows(rows),
      .source(source),
      .position(has_one_row ? label : 24'd0),
      .done(dones[ROTATE]),
      .read_address(read_addresses[24*ROTATE+:24]),
      .values(values[24*ROTATE_LANES-1:0]),
      .writes(writes[ROTATE]),
      .write_address(write_addresses[24*ROTATE+:24]),
      .write_values(rotate_results)
  );

  loopjury_attention #(
      .LANES(ATTENTION_LANES),
      .WIDTH(WIDTH),
      .HEADS(HEADS),
      .WINDOW(WINDOW),
      .KEYS(KEYS),
      .VALUES(VALUES),
      .FILE({FOLDER, "powers.mem"})
  ) attention (
      .clock(clock),
      .reset(reset),
      .start(state == START && operation == ATTENTION),
      .rows(rows),
      .count(count),
      .source(source),
      .target(target),
      .shift(shift),
      .done(dones[ATTENTION]),
      .read_address(read_addresses[24*ATTENTION+:24]),
      .values(values[24*ATTENTION_LANES-1:0]),
      .writes(writes[ATTENTION]),
      .write_address(write_addresses[24*ATTENTION+:24]),
      .write_values(attention_results)
  );
endmodule
