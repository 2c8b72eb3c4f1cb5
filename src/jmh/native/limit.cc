// Times libsodium and libhighwayhash on the inputs of the Java benchmarks, and prints the form of JMH's JSON.
// Usage: limit JDK FUNCTION SIZE..., where JDK is the version whose figures these stand beside. FUNCTION is sodium24,
// sodium128, highway or sodiumLoop, which hashes 1,000 distinct messages and also takes a range of sizes, as 100-1500.
#include <highwayhash/highwayhash.h>
#include <sodium.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

namespace {

// As Inputs.numbers.
struct Numbers {
  uint64_t state = 1;

  uint32_t Next() {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 33;
  }
};

// As Inputs.bytes.
std::vector<unsigned char> Bytes(size_t length) {
  Numbers numbers;
  std::vector<unsigned char> bytes(length + 1);  // One more, so that data() is never null.
  for (auto& byte : bytes) byte = numbers.Next();
  return bytes;
}

// As Batches.of.
std::vector<size_t> Offsets(const std::string& size, size_t count) {
  const size_t least = std::stoul(size);
  const size_t most = std::stoul(size.substr(size.find('-') + 1));
  Numbers numbers;
  std::vector<size_t> offsets{0};
  while (offsets.size() <= count) offsets.push_back(offsets.back() + least + numbers.Next() % (most - least + 1));
  return offsets;
}

// The ns for one message in each of five iterations, as long as Timed's, after one to warm up.
template <typename Function>
std::string Time(size_t bytes, size_t count, Function hash) {
  using Clock = std::chrono::steady_clock;
  const size_t between_clock_reads = 1 + 200000 / (bytes + 32);
  std::string scores;
  for (int iteration = -1; iteration < 5; iteration++) {
    const auto start = Clock::now();
    size_t calls = 0;
    do {
      for (size_t i = 0; i < between_clock_reads; i++) {
        hash();
        asm volatile("" : : : "memory");  // The tag is used, and the message may have changed.
      }
      calls += between_clock_reads;
    } while (Clock::now() - start < std::chrono::milliseconds(60));
    const double nanos = std::chrono::duration<double, std::nano>(Clock::now() - start).count() / (calls * count);
    if (iteration >= 0) scores += (iteration == 0 ? "" : ",") + std::to_string(nanos);
  }
  return scores;
}

// Empty if there is no such function.
std::string Measure(const std::string& function, const std::string& size) {
  const size_t count = function == "sodiumLoop" ? 1000 : 1;
  const auto offsets = Offsets(size, count);
  const size_t bytes = offsets.back();
  const auto messages = Bytes(bytes);
  const auto secret = Bytes(32);
  std::vector<unsigned char> tags(16 * count);
  const size_t* at = offsets.data();
  const unsigned char* in = messages.data();
  const unsigned char* k = secret.data();
  unsigned char* out = tags.data();
  alignas(32) highwayhash::HHKey key;
  std::memcpy(key, k, sizeof key);
  asm volatile("" : : "r"(key), "r"(in), "r"(out) : "memory");  // Keeps the key from being folded in.

  if (function == "sodium24") return Time(bytes, count, [=] { crypto_shorthash_siphash24(out, in, bytes, k); });
  if (function == "sodium128") return Time(bytes, count, [=] { crypto_shorthash_siphashx24(out, in, bytes, k); });
  if (function == "sodiumLoop") {
    return Time(bytes, count, [=] {
      for (size_t i = 0; i < count; i++) crypto_shorthash_siphash24(out + 8 * i, in + at[i], at[i + 1] - at[i], k);
    });
  }
  if (function != "highway") return "";
  return Time(bytes, count, [=, &key] {
    highwayhash::HHStateT<HH_TARGET> state(key);
    highwayhash::HHResult64 hash;
    highwayhash::HighwayHashT(&state, reinterpret_cast<const char*>(in), bytes, &hash);
    std::memcpy(out, &hash, sizeof hash);
  });
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 4 || sodium_init() < 0) return 2;
  for (int i = 3; i < argc; i++) {
    const std::string scores = Measure(argv[2], argv[i]);
    if (scores.empty()) return 2;
    std::printf(R"(%c{"benchmark":"Native.%s","jdkVersion":"%s","params":{"size":"%s"},"secondaryMetrics":{},)"
                R"("primaryMetric":{"scoreUnit":"ns/op","rawData":[[%s]]}})",
                i == 3 ? '[' : ',', argv[2], argv[1], argv[i], scores.c_str());
  }
  std::puts("]");
}
