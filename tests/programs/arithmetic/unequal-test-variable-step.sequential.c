/* With `!=` OpenMP needs a constant step of 1 or -1, not a variable that holds one: GCC rejects a directive
 * here. */
int cells[64];

int main(void)
{
    int step = 1;
    for (int i = 0; i != 64; i += step) /* judged */
        cells[i] = i;
    return cells[0];
}
