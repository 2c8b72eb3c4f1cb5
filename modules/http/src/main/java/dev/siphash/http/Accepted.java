package dev.siphash.http;

import dev.siphash.auth.Exchange;

/** What each dispatch of a verified request needs to know of how it arrived. An error page may be shown a GET. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Accepted(Exchange exchange, byte[] body, String method, String protocol, boolean signsReply) {}
