// Times Boost Graph's colourings on compressed sparse row graphs, for regtint-bench.
//
// The first argument is the ordering. Standard input gives the number of graphs, then for each
// "V E" and its edges. Every further number asks to colour them all so many times, and is answered
// by the nanoseconds that took and the colours that it used.

#include <algorithm>
#include <chrono>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/sequential_vertex_coloring.hpp>
#include <boost/property_map/shared_array_property_map.hpp>
#include <boost/graph/smallest_last_ordering.hpp>

using Graph = boost::compressed_sparse_row_graph<boost::directedS>;
using Vertices = std::vector<std::size_t>;

Graph read_graph() {
    std::size_t vertices, edges, a, b;
    std::cin >> vertices >> edges;
    std::vector<std::pair<std::size_t, std::size_t>> arcs;
    while (edges-- && std::cin >> a >> b) {
        arcs.emplace_back(a, b);
        arcs.emplace_back(b, a);
    }
    return Graph(boost::edges_are_unsorted_multi_pass, arcs.begin(), arcs.end(), vertices);
}

Vertices largest_first(const Graph& graph) {
    Vertices order(num_vertices(graph));
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
        return out_degree(a, graph) > out_degree(b, graph);
    });
    return order;
}

Vertices smallest_last(const Graph& graph) {
    return boost::smallest_last_vertex_ordering(graph);
}

std::size_t color(const Graph& graph, Vertices order) {
    Vertices colors(order.size());
    auto by_index = [](Vertices& values) {
        return boost::make_iterator_property_map(values.begin(), boost::identity_property_map());
    };
    return boost::sequential_vertex_coloring(graph, by_index(order), by_index(colors));
}

int main(int, char** arguments) {
    auto ordering = std::string(arguments[1]) == "smallest-last" ? smallest_last : largest_first;
    std::size_t count, times;
    std::cin >> count;
    std::vector<Graph> graphs;
    while (count--) graphs.push_back(read_graph());

    while (std::cin >> times) {
        std::size_t colors = 0;
        auto start = std::chrono::steady_clock::now();
        while (times--) {
            for (const Graph& graph : graphs) colors += color(graph, ordering(graph));
        }
        std::chrono::nanoseconds elapsed = std::chrono::steady_clock::now() - start;
        std::cout << elapsed.count() << ' ' << colors << std::endl;
    }
}
