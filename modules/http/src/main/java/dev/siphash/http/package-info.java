/**
 * Signed HTTP calls: {@link dev.siphash.http.SignedHttpClient} for the JDK's client, and {@link
 * dev.siphash.http.SignedRequestFilter} for a Jakarta Servlet container. Nothing is encrypted.
 */
@NullMarked
package dev.siphash.http;

import org.jspecify.annotations.NullMarked;
