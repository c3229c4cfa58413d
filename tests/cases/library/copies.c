/* A private copy has another address, which must not outlive its iteration by any way. */
#include <string.h>

struct handle {
    int id;
    int *where;
};
struct port {
    volatile int status;
};

int *handles[10], results[10];
unsigned long numbers[10];
struct handle records[10];
struct port ports[10], saved[10];

void addresses(void)
{
    int value;
    for (int i = 0; i < 10; i++) { /* expect: sequential */
        int *where = &value;
        value = i;
        memcpy(&handles[i], &where, sizeof where);
    }
    for (int i = 0; i < 10; i++) { /* expect: sequential */
        int *where = &value;
        value = i;
        memmove(&numbers[i], &where, sizeof where);
    }
    for (int i = 0; i < 10; i++) { /* expect: sequential */
        union {
            int *where;
            unsigned long number;
        } both;
        both.where = &value;
        value = i;
        numbers[i] = both.number;
    }
    for (int i = 0; i < 10; i++) { /* expect: sequential */
        struct handle handle;
        handle.id = value = i;
        handle.where = &value;
        records[i] = handle;
    }
}

void only_used(void)
{
    int value;
    for (int i = 0; i < 10; i++) { /* expect: parallel private(value) */
        int *where = &value, *copy;
        memcpy(&copy, &where, sizeof where);
        *copy = i;
        results[i] = value;
    }
}

void volatile_bytes(void)
{
    for (int i = 0; i < 10; i++) /* expect: unknown volatile */
        memcpy(&saved[i], &ports[i], sizeof *ports);
    for (int i = 0; i < 10; i++) /* expect: unknown volatile */
        memset((char *)ports + i, 0, 1);
}
