// Times native SipHash and HighwayHash as a limit for the Java code, in laps like those of the Java benchmarks.
// Usage: limit FUNCTION SIZE COUNT LAPS TAG FILE, where COUNT is the number of messages that sodiumLoop hashes in one
// call. It fails unless the last tag is TAG, in hex. It takes turns as Heat.java describes, and leaves the ns for one
// call in FILE, in the form of JMH's JSON.
#include <highwayhash/highwayhash.h>
#include <sodium.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

namespace {

constexpr int kWarmUpLaps = 20;
constexpr int kLapsInTurn = 5;

// As Inputs.bytes in the Java benchmarks.
std::vector<unsigned char> Bytes(size_t length) {
  std::vector<unsigned char> bytes(length + 1);  // One more, so that data() is never null.
  for (size_t i = 0; i < length; i++) bytes[i] = static_cast<unsigned char>(i * 167 + 13);
  return bytes;
}

template <typename Function>
double Lap(Function hash, size_t bytes) {
  using Clock = std::chrono::steady_clock;
  const size_t between_clock_reads = 1 + 200000 / (bytes + 32);
  const auto start = Clock::now();
  size_t calls = 0;
  do {
    for (size_t i = 0; i < between_clock_reads; i++) {
      hash();
      asm volatile("" : : : "memory");  // The tag is used, and the message may have changed.
    }
    calls += between_clock_reads;
  } while (Clock::now() - start < std::chrono::milliseconds(1));
  return std::chrono::duration<double, std::nano>(Clock::now() - start).count() / calls;
}

void AwaitTurn() {
  std::putchar(5);
  std::fflush(stdout);
  if (std::getchar() == EOF) std::exit(1);
}

struct Run {
  std::string function;
  int laps;
  std::string expected;
  const char* file;
  size_t bytes;
  const unsigned char* last_tag;
  size_t tag_length;

  template <typename Function>
  int Time(Function hash) const {
    hash();
    char hex[33];
    if (expected != sodium_bin2hex(hex, sizeof hex, last_tag, tag_length)) {
      std::fprintf(stderr, "%s gives %s, but this library gives %s\n", function.c_str(), hex, expected.c_str());
      return 1;
    }
    AwaitTurn();
    for (int i = 0; i < kWarmUpLaps; i++) Lap(hash, bytes);
    std::string times;
    double total = 0;
    for (int i = 0; i < laps; i++) {
      if (i % kLapsInTurn == 0) AwaitTurn();
      const double nanos = Lap(hash, bytes);
      times += (i == 0 ? "" : ",") + std::to_string(nanos);
      total += nanos;
    }
    AwaitTurn();
    std::FILE* out = std::fopen(file, "w");
    if (out == nullptr) return 1;
    std::fprintf(out,
                 R"([{"benchmark":"dev.siphash.bench.Native.%s","mode":"avgt","secondaryMetrics":{},)"
                 R"("primaryMetric":{"score":%f,"scoreUnit":"ns/op","rawData":[[%s]]}}])",
                 function.c_str(), total / laps, times.c_str());
    return std::fclose(out) != 0;
  }
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 7 || sodium_init() < 0) return 2;
  const std::string function = argv[1];
  const size_t size = std::strtoull(argv[2], nullptr, 10);
  const size_t count = std::strtoull(argv[3], nullptr, 10);
  const size_t tag_length = function == "sodium128" ? 16 : 8;
  const auto messages = Bytes(size * count);
  const auto secret = Bytes(32);
  std::vector<unsigned char> tags(tag_length * count);
  const unsigned char* in = messages.data();
  const unsigned char* k = secret.data();
  unsigned char* out = tags.data();
  alignas(32) highwayhash::HHKey key;
  std::memcpy(key, k, sizeof key);
  asm volatile("" : : "r"(key), "r"(in), "r"(out) : "memory");  // Keeps the key from being folded in.

  const unsigned char* last_tag = out + tag_length * (count - 1);
  const Run run{function, std::atoi(argv[4]), argv[5], argv[6], size * count, last_tag, tag_length};
  if (function == "sodium24") return run.Time([=] { crypto_shorthash_siphash24(out, in, size, k); });
  if (function == "sodium128") return run.Time([=] { crypto_shorthash_siphashx24(out, in, size, k); });
  if (function == "sodiumLoop") {
    return run.Time([=] {
      for (size_t i = 0; i < count; i++) crypto_shorthash_siphash24(out + 8 * i, in + size * i, size, k);
    });
  }
  if (function != "highway") return 2;
  return run.Time([=, &key] {
    highwayhash::HHStateT<HH_TARGET> state(key);
    highwayhash::HHResult64 hash;
    highwayhash::HighwayHashT(&state, reinterpret_cast<const char*>(in), size, &hash);
    std::memcpy(out, &hash, sizeof hash);
  });
}
