package dev.merlon.identity;

import java.util.UUID;

/** Published in the transaction that revokes a service account. */
public record ServiceAccountRevoked(UUID id) {}
