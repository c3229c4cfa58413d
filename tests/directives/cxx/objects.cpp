/* The library's numbers, pointers, locks, streams and random engines. */
#include <atomic>
#include <cmath>
#include <complex>
#include <iomanip>
#include <iostream>
#include <memory>
#include <mutex>
#include <random>
#include <sstream>

static double out[100];

void numbers(std::pair<int, double> *pairs)
{
    static std::complex<double> z[100];
    std::complex<double> sum;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: safe */
        z[i] = std::conj(z[i]) * std::complex<double>(0, i) + 2.0;
        out[i] = std::sqrt(static_cast<float>(std::norm(z[i]))) + z[i].real() + std::pow(i, 2);
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race sum */
        sum += z[i];
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        pairs[i] = std::make_pair(i, pairs[i].second);
}

struct Cell {
    explicit Cell(int n) : value(n)
    {
    }
    int value;
};

void pointers(const std::shared_ptr<Cell> &shared)
{
    auto cells = std::make_unique<double[]>(100);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: safe */
        auto own = std::make_unique<Cell>(i);
        std::shared_ptr<Cell> copy = shared;
        cells[i] = own->value + copy->value;
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: race value */
        std::shared_ptr<Cell> copy = shared;
        copy->value += i;
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race cells */
        cells.reset(new double[1]);
}

void exclusion()
{
    std::atomic<int> count{0};
    std::mutex mutex;
    int plain = 0;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        count += i;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: safe */
        std::lock_guard<std::mutex> guard(mutex);
        plain += i;
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: race plain */
        std::unique_lock<std::mutex>{mutex};
        plain += i;
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: race plain */
        std::mutex own;
        std::scoped_lock guard(own);
        plain += i;
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: unproven unique_lock::unlock */
        std::unique_lock<std::mutex> guard(mutex);
        guard.unlock();
        plain += i;
    }
}

void streams()
{
    std::ostringstream text;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race text */
        text << "cell " << i << '\n';
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: conditional the order of its output */
        std::cout << std::setw(3) << i << " " << out[i] << std::endl;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: safe */
        std::stringstream own;
        own << i;
        out[i] = own.str().size();
    }
}

void draws()
{
    std::mt19937 engine(1);
    std::uniform_real_distribution<double> uniform(0, 1);
    std::normal_distribution<double> normal;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race engine */
        out[i] = uniform(engine);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: safe */
        std::mt19937 own(i);
        out[i] = uniform(own);
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: race normal */
        std::mt19937 own(i);
        out[i] = normal(own);
    }
}

static std::ostream &operator<<(std::ostream &stream, const Cell &cell)
{
    return stream << cell.value;
}

void own_inserter(std::ostringstream &text)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: conditional the order of its output */
        std::cout << Cell(i) << '\n';
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race */
        text << Cell(i);
}
