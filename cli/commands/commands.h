/* Each takes its NULL-terminated arguments, the first of which is its own name, and returns the exit status.
 */
#ifndef CLI_COMMANDS_COMMANDS_H
#define CLI_COMMANDS_COMMANDS_H

int command_scan(char **arguments);
int command_cc(char **arguments);
int command_check(char **arguments);
int command_audit(char **arguments);
int command_annotate(char **arguments);
int command_eval(char **arguments);
int command_merge(char **arguments);
int command_export(char **arguments);
int command_tokens(char **arguments);
int command_corpus(char **arguments);
int command_train(char **arguments);

#endif
