/**
 * Message authentication with key derivation, rotation and replay protection built in. A {@link
 * dev.siphash.auth.KeyRing} tags messages that stand alone, and a {@link dev.siphash.auth.MacChannel} protects a
 * conversation. Neither hides a message, and all who hold one secret can pass for each other.
 */
@NullMarked
package dev.siphash.auth;

import org.jspecify.annotations.NullMarked;
