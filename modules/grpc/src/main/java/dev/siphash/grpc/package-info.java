/** Authenticates gRPC calls with a shared secret. Start at {@link dev.siphash.grpc.GrpcAuth}. */
@NullMarked
package dev.siphash.grpc;

import org.jspecify.annotations.NullMarked;
