/* Subscripts that are computed from entries, chosen by a flag, or counted up in an array. */

void joined(int n, int m, const long *high, const long *low, const double *x, double *y)
{
    for (int i = 0; i < n; i++) /* expect: conditional the values of high[i] ^ low[j] are distinct */
        for (int j = 0; j < m; j++)
            y[high[i] ^ low[j]] = x[i * m + j];
    for (int i = 0; i < n; i++) /* expect: conditional the values of high[i] | low[j] are distinct */
        for (int j = 0; j < m; j++)
            y[high[i] | low[j]] = x[i * m + j];
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        for (int j = 0; j < m; j++)
            y[high[i] ^ low[j]] += x[i * m + j];
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        for (int j = 0; j < m; j++)
            y[high[i] ^ high[j]] = x[i * m + j];
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        for (int j = 0; j < m; j++)
            y[high[i / 2] ^ low[j]] = x[i * m + j];
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        for (int j = 0; j < m; j++)
            y[(high[i] ^ low[j]) % 64] = x[i * m + j];
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        for (int j = 0; j < m; j++)
            y[high[i] + low[j]] = x[i * m + j];
    for (int i = 0; i < n; i++) /* expect: unknown index-array */
        y[high[i] ^ low[i]] = x[i];
}

static int rank(unsigned set, const int *weights, int width)
{
    int sum = 0;
    for (int taken = 0; set; set &= set - 1)
        sum += weights[width * taken++ + __builtin_ctz(set)];
    return sum;
}

static int members(unsigned set, const int *in_byte)
{
    int sum = 0;
    for (; set; set >>= 8)
        sum += in_byte[set & 255];
    return sum;
}

static int hash(unsigned set, const int *weights)
{
    return rank(set, weights, 32) % 1024;
}

void ranked(int n, int m, const unsigned *sets, const int *digits, const int *weights, double *y)
{
    for (int i = 0; i < n; i++) /* expect: conditional the values of rank(sets[i], weights, m) are distinct */
        y[rank(sets[i], weights, m)] = i;
    for (int i = 0; i < n; i++) { /* expect: conditional the values of place are distinct */
        int place = 0;
        for (int k = 0; k < m; k++)
            place += weights[10 * k + digits[i * m + k]];
        y[place] = i;
    }
    for (int i = 0; i < n; i++) /* expect: unknown */
        y[rank(sets[i], weights, m)] += i;
    for (int i = 0; i < n; i++) /* expect: unknown */
        y[rank(sets[i / 2], weights, m)] = i;
    for (int i = 0; i < n; i++) /* expect: unknown */
        y[rank(sets[i] & 3, weights, m)] = i;
    for (int i = 0; i < n; i++) /* expect: unknown */
        y[rank(sets[0], weights, m)] = sets[i];
    for (int i = 0; i < n; i++) /* expect: unknown */
        y[members(sets[i], weights)] = i;
    for (int i = 0; i < n; i++) /* expect: unknown */
        y[hash(sets[i], weights)] = i;
    for (int i = 0; i < n; i++) { /* expect: unknown */
        int total = 0;
        for (int k = 0; k < m; k++)
            total += digits[i * m + k];
        y[total] = i;
    }
}

void chosen(int n, int rows, int columns, int by_row, const int *at, double *y)
{
    for (int i = 0; i < n; i++) { /* expect: conditional lie in 0..rows - 1 */
        double *line = by_row ? y + (i * rows + at[i]) * columns : y + i * rows * columns + at[i];
        if (by_row)
            for (int k = 0; k < columns; k++)
                line[k] += 1;
        else
            for (int k = 0; k < rows; k++)
                line[k * columns] += 1;
    }
}

void arms(int n, const int *restrict flag, double *restrict y)
{
    for (int i = 0; i < n; i++) { /* expect: parallel */
        int k = flag[i] ? i : 0;
        if (flag[i])
            y[k] = i;
    }
    for (int i = 0; i < n; i++) { /* expect: sequential */
        int k = flag[i] ? i : 0;
        if (!flag[i])
            y[k] = i;
    }
    for (int i = 0; i < n; i++) { /* expect: unknown */
        int k = flag[i] > 1 ? i : 0;
        if (flag[i] > 0)
            y[k] = i;
    }
}

void buckets(int n, int m, int kinds, int room, const int *kind, int *count, int *bucket)
{
    for (int i = 0; i < n; i++) /* expect: conditional before each step lie in 0..room - 1 */
        for (int j = 0; j < m; j++) {
            int b = i * kinds + kind[j];
            bucket[b * room + count[b]++] = j;
        }
    for (int i = 0; i < n; i++) /* expect: conditional count[i] before each step lie in 0..room - 1 */
        for (int j = 0; j < m; j++)
            if (kind[j] == i)
                bucket[i * room + count[i]++] = j;
    for (int i = 0; i < n; i++) /* expect: unknown */
        bucket[kind[i] * room + count[kind[i]]++] = i;
    for (int i = 0; i < n; i++) /* expect: unknown */
        for (int j = 0; j < 9; j++)
            bucket[i * 8 + count[i]++] = j;
    for (int i = 0; i < n; i++) /* expect: unknown */
        for (int j = 0; j < m; j++)
            if (kind[j] == i && count[i] <= room)
                bucket[i * room + count[i]++] = j;
}

void own_strides(int n, const int *length, const int *start, double *y)
{
    for (int i = 0; i < n; i++) /* expect: sequential */
        for (int j = 0; j < length[i]; j++)
            y[i * length[i] + j] = i;
    for (int i = 0; i < n; i++) /* expect: unknown */
        y[i * length[i]] = i;
    for (int i = 0; i < n; i++) /* expect: unknown */
        for (int j = 0; j < length[i]; j++)
            y[i * start[i] + j] = i;
}

void equal_strides(int n, int m, int *length, double *y)
{
    for (int i = 0; i < n; i++)
        length[i] = m;
    for (int i = 0; i < n; i++) /* expect: conditional */
        for (int j = 0; j < length[i]; j++)
            y[i * length[i] + j] = i;
}
