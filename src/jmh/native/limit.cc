// Times native SipHash and HighwayHash as a limit for the Java code, in laps like those of the Java benchmarks.
// Usage: limit FUNCTION SIZE COUNT, where COUNT is the number of messages that sodiumLoop hashes in one call.
// It takes turns as Heat.java describes: by hand, pipe `yes ""` into it.
// Then it prints the last hash in hex, and the ns for one call in the best lap and over all laps.
#include <highwayhash/highwayhash.h>
#include <sodium.h>

#include <algorithm>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

namespace {

constexpr int kWarmUpLaps = 20;
constexpr int kLaps = 150;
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
      const uint64_t result = hash();
      asm volatile("" : : "r"(result) : "memory");  // The result is used, and the message may have changed.
    }
    calls += between_clock_reads;
  } while (Clock::now() - start < std::chrono::milliseconds(1));
  return std::chrono::duration<double, std::nano>(Clock::now() - start).count() / calls;
}

void SayAndWait(char word) {
  std::putchar(word);
  std::fflush(stdout);
  std::getchar();
}

template <typename Function>
int Report(size_t bytes, Function hash) {
  for (int i = 0; i < kWarmUpLaps; i++) Lap(hash, bytes);
  double best = 1e300, total = 0;
  for (int i = 0; i < kLaps; i++) {
    if (i % kLapsInTurn == 0) SayAndWait('?');
    const double nanos = Lap(hash, bytes);
    best = std::min(best, nanos);
    total += nanos;
  }
  SayAndWait('.');
  std::printf("%016" PRIx64 " %f %f\n", static_cast<uint64_t>(hash()), best, total / kLaps);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4 || sodium_init() < 0) return 2;
  const std::string function = argv[1];
  const size_t size = std::strtoull(argv[2], nullptr, 10);
  const size_t count = std::strtoull(argv[3], nullptr, 10);
  const auto message = Bytes(size * count);
  const auto secret = Bytes(32);
  const char* text = reinterpret_cast<const char*>(message.data());
  std::vector<uint64_t> out(count);
  alignas(32) highwayhash::HHKey key;
  std::memcpy(key, secret.data(), sizeof key);
  asm volatile("" : : "r"(key), "r"(text) : "memory");  // Keeps the key from being folded in.

  const auto sodium = [&](size_t i) {
    crypto_shorthash(reinterpret_cast<unsigned char*>(&out[i]), &message[i * size], size, secret.data());
    return out[i];
  };
  if (function == "sodium24") return Report(size, [&] { return sodium(0); });
  if (function == "sodiumLoop") {
    return Report(size * count, [&] {
      for (size_t i = 0; i + 1 < count; i++) sodium(i);
      return sodium(count - 1);
    });
  }
  if (function != "highway") return 2;
  return Report(size, [&] {
    highwayhash::HHStateT<HH_TARGET> state(key);
    highwayhash::HHResult64 hash;
    highwayhash::HighwayHashT(&state, text, size, &hash);
    return hash;
  });
}
