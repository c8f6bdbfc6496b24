// The commands of `warpstep`. Each takes the words after its name, and returns the exit status.
#ifndef WS_CLI_COMMANDS_H
#define WS_CLI_COMMANDS_H

#include <stdbool.h>

int ws_command_run(char **words);
int ws_command_cc(char **words);
int ws_command_debug(char **words);
int ws_command_sweep(char **words);
int ws_command_compare(char **words);
int ws_command_lab(char **words);
int ws_command_board(char **words);
int ws_command_asm(char **words);
int ws_command_disasm(char **words);
int ws_command_config(char **words);
int ws_command_occupancy(char **words);
int ws_command_counters(char **words);
int ws_command_supported(char **words);
int ws_command_fuzz(char **words);
int ws_command_doctor(char **words);

bool ws_asks_for_help(const char *word);
// For a command with no arguments: returns true after answering --help, and refuses any other.
bool ws_only_help(char **words, const char *command, const char *purpose);

#endif
