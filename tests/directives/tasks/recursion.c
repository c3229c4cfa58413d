/* Functions that call themselves in tasks. */
struct node {
    struct node *left, *right;
    int value;
};

int count;

void halves(int *a, int low, int high)
{
    if (high - low < 2) {
        if (low < high)
            a[low]++;
        return;
    }
    int middle = low + (high - low) / 2;
#pragma omp task /* finds: nothing */
    halves(a, low, middle);
#pragma omp task
    halves(a, middle, high);
#pragma omp taskwait
    a[low] += a[middle];
}

void merges_too_early(int *a, int low, int high)
{
    if (high - low < 2) {
        if (low < high)
            a[low]++;
        return;
    }
    int middle = low + (high - low) / 2;
#pragma omp task /* finds: task-race */
    merges_too_early(a, low, middle);
#pragma omp task
    merges_too_early(a, middle, high);
    a[low] += a[middle];
#pragma omp taskwait
}

int fibonacci(int n)
{
    int first, second;
    if (n < 2)
        return n;
#pragma omp task shared(first) /* finds: nothing */
    first = fibonacci(n - 1);
#pragma omp task shared(second)
    second = fibonacci(n - 2);
#pragma omp taskwait
    return first + second;
}

void walk(struct node *node)
{
    if (!node)
        return;
#pragma omp task /* finds: conditional-directive */
    walk(node->left);
#pragma omp task
    walk(node->right);
    node->value++;
#pragma omp taskwait
}

void counts(int n)
{
    count++;
    if (n < 1)
        return;
#pragma omp task /* finds: task-race */
    counts(n - 1);
#pragma omp task
    counts(n - 1);
#pragma omp taskwait
}

static void merge(int *a, int *spare, int low, int middle, int high, int slip)
{
    int i = low, j = middle, k = low;
    while (i < middle && j < high)
        spare[k++] = a[i] < a[j] ? a[i++] : a[j++];
    while (i < middle)
        spare[k++] = a[i++];
    while (j < high + slip)
        spare[k++] = a[j++];
    for (i = low; i < high; i++)
        a[i] = spare[i];
}

void merge_sort(int *a, int *spare, int low, int high)
{
    if (high - low < 2)
        return;
    int middle = low + (high - low) / 2;
#pragma omp task /* finds: conditional-directive */
    merge_sort(a, spare, low, middle);
#pragma omp task
    merge_sort(a, spare, middle, high);
#pragma omp taskwait
    merge(a, spare, low, middle, high, 0);
}

void merges_one_too_many(int *a, int *spare, int low, int high)
{
    if (high - low < 2)
        return;
    int middle = low + (high - low) / 2;
#pragma omp task /* finds: unproven-directive */
    merges_one_too_many(a, spare, low, middle);
#pragma omp task
    merges_one_too_many(a, spare, middle, high);
#pragma omp taskwait
    merge(a, spare, low, middle, high, 1);
}
