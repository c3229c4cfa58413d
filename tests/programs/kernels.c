/* One loop for each kind of clause. It prints all that they compute. */
#include <stdio.h>

enum { N = 200000, SIDE = 300 };

static unsigned data[N], packed[2 * N], bins[64], grid[SIDE][SIDE];

void spread(unsigned *cells, int rows, int columns, int pitch)
{
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            cells[i * pitch + j] = cells[i * pitch + j] * 3 + (unsigned)i;
}

int main(void)
{
    int i, j, at = 0;
    unsigned sum = 0, most = 0, last = 0, temporary, row[SIDE];
    for (i = 0; i < N; i++) {
        temporary = (unsigned)i * 2654435761U;
        data[i] = temporary >> 7;
    }
    for (i = 0; i < N; i++) {
        sum += data[i];
        if (data[i] > most)
            most = data[i];
    }
    for (i = 0; i < N; i++) {
        last = data[i] ^ 5;
        data[i] = last + 1;
    }
    for (i = 0; i < N; i++) {
        packed[at] = data[i];
        at += 2;
    }
    for (i = 0; i < N; i++)
        bins[data[i] % 64]++;
    for (i = 1; i < N; i++)
        data[i] += data[i - 1];
    for (i = 0; i < SIDE; i++) {
        for (j = 0; j < SIDE; j++)
            row[j] = data[i + j];
        for (j = 0; j < SIDE; j++)
            grid[i][j] = row[SIDE - 1 - j];
    }
    spread(packed, SIDE, SIDE, SIDE);
    spread(packed, SIDE, SIDE, 7);
    unsigned check = 0;
    for (i = 0; i < 2 * N; i++)
        check ^= (packed[i] + bins[i % 64] + grid[i % SIDE][i / SIDE % SIDE]) * (unsigned)i;
    printf("%u %u %u %d %u %d\n", sum, most, last, at, check, i);
    return 0;
}
