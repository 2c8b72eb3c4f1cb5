// Times native SipHash and HighwayHash as a limit for the Java code.
// Usage: limit SIZE ITERATIONS MILLISECONDS
// Prints a line for each function: its name, its hash in hex, and the ns for one call in each iteration.
#include <highwayhash/highwayhash.h>
#include <highwayhash/sip_hash.h>
#include <sodium.h>

#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace {

// As Inputs.bytes in the Java benchmarks.
std::vector<unsigned char> Bytes(size_t length) {
  std::vector<unsigned char> bytes(length + 1);  // One more, so that data() is never null.
  for (size_t i = 0; i < length; i++) bytes[i] = static_cast<unsigned char>(i * 167 + 13);
  return bytes;
}

template <typename Function>
double NanosPerCall(Function hash, size_t size, int millis) {
  using Clock = std::chrono::steady_clock;
  const size_t batch = 1 + 1000000 / (size + 32);
  const auto start = Clock::now();
  size_t calls = 0;
  do {
    for (size_t i = 0; i < batch; i++) {
      const uint64_t result = hash();
      asm volatile("" : : "r"(result) : "memory");  // The result is used, and the message may have changed.
    }
    calls += batch;
  } while (Clock::now() - start < std::chrono::milliseconds(millis));
  return std::chrono::duration<double, std::nano>(Clock::now() - start).count() / calls;
}

template <typename Function>
void Report(const char* name, size_t size, int iterations, int millis, Function hash) {
  std::printf("%s %016" PRIx64, name, static_cast<uint64_t>(hash()));
  NanosPerCall(hash, size, millis / 4);
  for (int i = 0; i < iterations; i++) std::printf(" %f", NanosPerCall(hash, size, millis));
  std::printf("\n");
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4 || sodium_init() < 0) return 2;
  const size_t size = std::strtoull(argv[1], nullptr, 10);
  const int iterations = std::atoi(argv[2]);
  const int millis = std::atoi(argv[3]);
  const auto message = Bytes(size);
  const auto secret = Bytes(32);
  const char* text = reinterpret_cast<const char*>(message.data());
  alignas(32) highwayhash::HHKey key;
  alignas(16) highwayhash::HH_U64 sip_key[2];
  std::memcpy(key, secret.data(), sizeof key);
  std::memcpy(sip_key, secret.data(), sizeof sip_key);
  asm volatile("" : : "r"(key), "r"(sip_key), "r"(text) : "memory");  // Keeps the keys from being folded in.

  Report("sodium24", size, iterations, millis, [&] {
    uint64_t hash;
    crypto_shorthash(reinterpret_cast<unsigned char*>(&hash), message.data(), size, secret.data());
    return hash;
  });
  Report("sip24", size, iterations, millis, [&] { return highwayhash::SipHash(sip_key, text, size); });
  Report("sip13", size, iterations, millis, [&] { return highwayhash::SipHash13(sip_key, text, size); });
  Report("highway", size, iterations, millis, [&] {
    highwayhash::HHStateT<HH_TARGET> state(key);
    highwayhash::HHResult64 hash;
    highwayhash::HighwayHashT(&state, text, size, &hash);
    return hash;
  });
}
