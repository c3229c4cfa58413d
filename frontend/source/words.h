/* The tokens of a text that has not been preprocessed, without libclang. A sign is one character. */
#ifndef FRONTEND_SOURCE_WORDS_H
#define FRONTEND_SOURCE_WORDS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *text;
    size_t length;
    bool in_directive, begins_line;
} Word;

/* The next name, number, literal or sign; the first follows (Word){text}. Its length is 0 at the end. */
Word next_word(Word word);
bool is_word(Word word, const char *text);

#endif
