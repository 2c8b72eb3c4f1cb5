/**
 * Signed calls between Spring Boot services. The properties under {@code siphash} protect a server, and the bean {@link
 * dev.siphash.spring.SipHashClients} signs a client's calls.
 */
@NullMarked
package dev.siphash.spring;

import org.jspecify.annotations.NullMarked;
