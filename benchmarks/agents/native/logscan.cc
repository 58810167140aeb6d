// Counts the requests for each path in a web server's log. Its headers make it heavy to compile.
#include <filesystem>
#include <fstream>
#include <future>
#include <iostream>
#include <map>
#include <regex>

static std::map<std::string, int> count_paths(const std::filesystem::path &log) {
    const std::regex request("(GET|POST) (\\S+)");
    std::map<std::string, int> counts;
    std::ifstream file(log);
    std::smatch found;
    for (std::string line; std::getline(file, line);)
        if (std::regex_search(line, found, request)) ++counts[found[2]];
    return counts;
}

int main(int count, char **logs) {
    for (int i = 1; i < count; ++i)
        for (const auto &[path, times] : std::async(count_paths, logs[i]).get())
            std::cout << times << ' ' << path << '\n';
}
