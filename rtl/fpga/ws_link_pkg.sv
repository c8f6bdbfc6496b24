// The serial link's protocol (docs/board.md). tb/board/frame.h and link.h have the host's side.
package ws_link_pkg;
  localparam logic [7:0] LinkVersion = 1;

  // A frame lies between two flags. Inside it, a flag or an escape is sent as an escape, and then
  // the byte with EscapedBit flipped.
  localparam logic [7:0] Flag = 8'h7e, Escape = 8'h7d, EscapedBit = 8'h20;
  localparam int unsigned FrameWords = 512;  // a request has fewer, its CRC included

  typedef struct packed {
    logic       valid;
    logic [7:0] data;
  } byte_t;

  typedef enum logic [7:0] {
    COMMAND_HELLO,  // answers with the count of damaged frames, and the last sequence number
    COMMAND_READ,
    COMMAND_WRITE,
    COMMAND_FILL,   // writes one word everywhere
    COMMAND_OR      // reads, and answers with the OR of the words
  } command_e;

  typedef enum logic [7:0] {
    OUTCOME_DONE,
    OUTCOME_OTHER_VERSION,
    OUTCOME_MALFORMED,
    OUTCOME_OUT_OF_SEQUENCE
  } outcome_e;

  // The first word of a frame. A request goes on with an address, a count of words and any data.
  typedef struct packed {
    logic [15:0] number;
    logic [7:0]  code;  // a command, or an outcome
    logic [7:0]  version;
  } header_t;

  // CRC-32, as in Ethernet. Over a frame and its own inverted CRC, it comes to CrcResidue.
  localparam logic [31:0] CrcStart = '1, CrcResidue = 32'hdebb_20e3;

  function automatic logic [31:0] crc_after(logic [31:0] crc, logic [7:0] data);
    for (int i = 0; i < 8; i++) crc = crc >> 1 ^ ({32{crc[0] ^ data[i]}} & 32'hedb8_8320);
    return crc;
  endfunction

  // The part of a bit that passes in each cycle, in 65536ths.
  function automatic logic [15:0] bit_step(int unsigned baud, int unsigned clock_khz);
    return 16'(((64'(baud) << 17) / (64'(clock_khz) * 1000) + 1) / 2);
  endfunction
endpackage
