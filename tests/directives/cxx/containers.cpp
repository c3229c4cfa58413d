/* Containers, their iterators, and the algorithms on them. */
#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <numeric>
#include <string>
#include <vector>

using std::vector;

struct Mesh {
    vector<double> x, y;
    vector<vector<double>> rows;
    vector<vector<int>> lists;
    double step;
    int size() const
    {
        return static_cast<int>(x.size());
    }
};

void distinct(Mesh &mesh)
{
#pragma omp parallel for
    for (int i = 0; i < mesh.size() - 1; i++) /* expect: safe */
        mesh.x[i] = mesh.y[i + 1] * mesh.step;
#pragma omp parallel for
    for (int i = 0; i < mesh.size() - 1; i++) /* expect: race mesh.x[1] */
        mesh.x[i] = mesh.x[i + 1];
#pragma omp parallel for
    for (size_t i = 0; i < mesh.rows.size(); i++) /* expect: safe */
        for (size_t j = 0; j < mesh.rows[i].size(); j++)
            mesh.rows[i][j] = 0;
#pragma omp parallel for
    for (size_t i = 0; i < mesh.lists.size(); i++) /* expect: safe */
        mesh.lists[i].push_back(1);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race */
        mesh.lists[i / 2].push_back(i);
}

void maybe_one(vector<double> &to, const vector<double> &from)
{
#pragma omp parallel for
    for (size_t i = 1; i < to.size(); i++) /* expect: conditional to does not overlap from */
        to[i] = from[i - 1];
}

void swapped(int n)
{
    vector<double> a(n + 1), b(n + 1, 1.0);
    const double *old = a.data();
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        b[i] = old[i + 1];
    std::swap(a, b);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race */
        b[i] = old[i + 1];
    vector<double> moved = std::move(b), copy = moved;
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: safe */
        copy[i] = old[i + 1];
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race */
        moved[i] = old[i + 1];
}

void classic(vector<int> &found, std::map<int, int> &counts, vector<bool> &seen, std::string &log)
{
    static int out[100];
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race found */
        found.push_back(i);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race counts */
        out[i] = counts[i];
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        out[i] = counts.count(i) && counts.find(i) != counts.end() ? counts.find(i)->second : 0;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race seen */
        seen[i] = true;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        out[i] = seen[i];
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race log */
        log += std::to_string(i);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: safe */
        std::string name = log + "." + std::to_string(i);
        out[i] = name.size();
    }
#pragma omp parallel /* finds: conditional-directive */
    {
#pragma omp critical
        found.push_back(1);
    }
}

void ranges(vector<double> &v, double (&fixed)[8])
{
    double sum = 0;
#pragma omp parallel for
    for (double &x : v) /* expect: safe */
        x *= 2;
#pragma omp parallel for
    for (auto x : fixed) /* expect: race reduction(+:sum) */
        sum += x;
#pragma omp parallel for
    for (auto it = v.begin(); it < v.end(); ++it) /* expect: safe */
        *it += 1;
#pragma omp parallel for
    for (auto it = v.begin() + 1; it != v.end(); it++) /* expect: race */
        *it = it[-1];
#pragma omp parallel for
    for (size_t i = 0; i < v.size(); i++) /* expect: safe */
        v.at(i) = 0;
#pragma omp parallel for
    for (size_t i = 0; i < 100; i++) /* expect: unproven an exception may be thrown */
        v.at(i) = 0;
}

void scratch(vector<double> &v, int n)
{
    vector<double> work(8);
    std::array<double, 3> small;
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: safe */
        vector<double> own(8, i);
        own.push_back(v[i]);
        std::sort(own.begin(), own.end());
        for (double x : own)
            v[i] += x;
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) { /* expect: race work */
        work[0] = i;
        v[i] = work[0];
    }
#pragma omp parallel for firstprivate(work)
    for (int i = 0; i < n; i++) { /* expect: safe */
        work[0] = i;
        v[i] = work[0];
    }
#pragma omp parallel for private(small)
    for (int i = 0; i < n; i++) { /* expect: safe */
        small = {1, 2, v[i]};
        v[i] = small[2];
    }
}

void algorithms(vector<double> &v, int n, std::function<double(int)> f)
{
    static double from[800];
    double most = 0;
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        std::copy(from, from + 8, v.begin() + 8 * i);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race */
        std::fill(&v[8 * i], &v[8 * i + 9], 0.0);
#pragma omp parallel for reduction(max : most)
    for (int i = 0; i < std::min(n, 100); i++) /* expect: safe */
        most = std::max(most, std::abs(v[i]));
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: race reduction(max:most) */
        most = std::max(most, v[i]);
#pragma omp parallel for
    for (int i = 0; i < 50; i++) /* expect: safe */
        std::swap(v[i], v[99 - i]);
#pragma omp parallel for
    for (int i = 0; i < n; i++) /* expect: unproven `std::function::operator()` */
        v[i] = f(i);
}

/* What an unknown function of the library leaves is no input that a witness may choose. */
void no_witness(vector<double> &v)
{
    vector<int> step(2, 1);
    std::partial_sum(step.begin(), step.end(), step.begin());
    int stride = step[1];
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: conditional */
        v[i * stride] = i;
}

#pragma omp declare reduction(                                                                               \
        merge : std::vector<int> : omp_out.insert(omp_out.end(), omp_in.begin(), omp_in.end()))
#pragma omp declare reduction(plus : std::vector<double> : std::transform(                                   \
        omp_out.begin(), omp_out.end(), omp_in.begin(), omp_out.begin(), std::plus<double>()))               \
    initializer(omp_priv = decltype(omp_orig)(omp_orig.size()))

void own_reductions(vector<double> &sums, int n)
{
    vector<int> found;
#pragma omp parallel for reduction(merge : found)
    for (int i = 0; i < 100; i++) /* expect: unproven */
        found.push_back(i);
#pragma omp parallel for reduction(plus : sums)
    for (int i = 0; i < 100; i++) /* expect: unproven */
        sums[0] += i;
#pragma omp parallel for num_threads(std::min(n, 4)) if (sums.size() > 9) schedule(dynamic, found.size() + 1)
    for (int i = 0; i < 100; i++) /* expect: safe */
        sums[i] = *++found.begin();
}

static int hidden[101];
static const std::pair<int *, int> window(hidden, 1);

void through_initialiser()
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: conditional */
        window.first[i] = hidden[i + 1];
}

void moves(std::string &text)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: race text */
        std::string longer = std::move(text) + "s";
#pragma omp parallel for
    for (int i = 0; i < 100; i++) { /* expect: race text */
        std::map<std::string, int> counts;
        counts[std::move(text)] = i;
    }
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        std::string longer = text + "s" + "t";
}

void positions(const std::string &text)
{
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: unproven exception */
        std::string rest = text.substr(i);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: unproven exception */
        std::string rest(text, 3);
#pragma omp parallel for
    for (int i = 0; i < 100; i++) /* expect: safe */
        std::string start = text.substr(0, i);
}
