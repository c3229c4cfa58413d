/* Containers and engines that a thread keeps from one of its iterations to the next. */
#include <map>
#include <random>
#include <string>
#include <vector>

static double out[100];

void emptied(const int *count, std::vector<double> &shared)
{
    std::vector<double> work(8);
    std::map<int, int> seen;
#pragma omp parallel for private(work)
    for (int i = 0; i < 100; i++) { /* expect: conditional */
        work.clear();
        work.push_back(i);
        out[i] = work[0];
    }
#pragma omp parallel for firstprivate(work)
    for (int i = 0; i < 100; i++) { /* expect: conditional */
        work.assign(4, i);
        out[i] = work[1];
    }
#pragma omp parallel for private(seen)
    for (int i = 0; i < 100; i++) { /* expect: conditional */
        seen.clear();
        seen[i]++;
        out[i] = seen.size();
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: race shared */
        shared.clear();
        shared.push_back(i);
    }
#pragma omp parallel for firstprivate(work)
    for (int i = 0; i < 100; i++) { /* expect: unproven */
        if (i % 7 == 0)
            work.assign(8, 0.0);
        out[i] = ++work[0];
    }
#pragma omp parallel for firstprivate(work)
    for (int i = 0; i < 100; i++) { /* expect: unproven */
        for (int j = 0; j < count[i]; j++)
            work.assign(8, 0.0);
        out[i] = ++work[0];
    }
#pragma omp parallel for firstprivate(work)
    for (int i = 0; i < 100; i++) { /* expect: unproven */
        work.assign(8, work[0] + 1);
        out[i] = work[0];
    }
}

static thread_local std::vector<double> buffer;
static thread_local std::string text;

/* `resize` reads the old size, which is no fault. */
void resized()
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: unproven */
        buffer.resize(4);
        buffer[0] = i;
        out[i] = buffer[0];
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: unproven */
        text = "a";
        text += "b";
        out[i] = text.size();
    }
}

void draws()
{
    std::mt19937 engine(1);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: conditional */
        thread_local std::mt19937 own(std::random_device{}());
        out[i] = own();
    }
#pragma omp parallel for firstprivate(engine)
    for (int i = 0; i < 100; i++) /* expect: race engine */
        out[i] = engine();
}
