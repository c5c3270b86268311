// Each line of the input has a call's number and its files. Each line of the output has what it
// shows.
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <tensor.hpp>
#include <vector>

using namespace tsr;

const char* const saved = std::getenv("SAVED");
std::vector<std::string> row;
std::string shown;

const std::string& file(size_t i) { return row.at(i + 1); }

Tensor load(size_t i) { return load_npy(file(i)); }

void show(const char* path) {
  std::ifstream stream(path, std::ios::binary);
  for (int byte = stream.get(); byte != EOF; byte = stream.get()) {
    for (const int digit : {byte / 16, byte % 16}) shown += "0123456789abcdef"[digit];
  }
  shown += ' ';
  std::remove(path);
}

void show(const Tensor& x) {
  save_npy(saved, x);
  show(saved);
}

void show(const Sparse& sparse) {
  show(sparse.indices());
  show(sparse.values());
  show(sparse.to_dense());
}

void show(const Factor& factor) { show(factor.upper()); }

void show(Rng& rng) { show(rng.uniform(float64, 2)); }

void call(int number) {
  [[maybe_unused]] constexpr int kFirstCall = __LINE__ + 2;
  switch (number) {
    // The calls go here.
    default:
      std::abort();
  }
}

int main() {
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream fields(line);
    row.clear();
    for (std::string field; std::getline(fields, field, '\t');) row.push_back(field);
    shown.clear();
    try {
      call(std::stoi(row.at(0)));
    } catch (const Error& error) {
      shown = "refused " + std::to_string(static_cast<int>(error.status()));
    }
    std::cout << shown << '\n';
  }
}
