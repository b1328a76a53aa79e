/** The routes of Dependency-Track and DefectDojo that CI jobs call. They keep the peers' names, statuses and records. */
@NullMarked
package dev.merlon.api.peers;

import org.jspecify.annotations.NullMarked;
